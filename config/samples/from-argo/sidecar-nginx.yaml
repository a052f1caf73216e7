# A web server beside the step. Its probe takes the place of a loop that waits for it.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: sidecar-nginx}
spec:
  steps:
    - name: fetch
      image: "busybox:1.35"
      pod:
        sidecars:
          - name: web
            image: "busybox:1.35"
            command: [sh, -c, "mkdir /www; echo welcome > /www/index.html; trap exit TERM; httpd -f -p 8080 -h /www & wait"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
      run: wget -qO- http://127.0.0.1:8080/
