# withSequence: lists.range, with a start, a count from an input, a countdown and a format.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: loops-sequence}
spec:
  inputs: {count: 3}
  defaults: {image: "busybox:1.35"}
  parallelism: 1
  steps:
    - name: count
      forEach: {items: lists.range(5)}
      with: {VALUE: item}
      run: echo "$VALUE"
    - name: from
      forEach: {items: "lists.range(inputs.count).map(i, 200 + i)"}
      with: {VALUE: item}
      run: echo "$VALUE"
    - name: down
      forEach: {items: lists.range(6).reverse()}
      with: {VALUE: item}
      run: echo "$VALUE"
    - name: format
      forEach: {items: lists.range(5)}
      with: {VALUE: item}
      run: printf 'testuser%02X\n' "$VALUE"
