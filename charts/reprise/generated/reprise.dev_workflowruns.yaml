---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workflowruns.reprise.dev
spec:
  group: reprise.dev
  names:
    categories:
    - reprise
    kind: WorkflowRun
    listKind: WorkflowRunList
    plural: workflowruns
    shortNames:
    - wfr
    singular: workflowrun
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.progress
      name: Progress
      type: string
    - jsonPath: .status.currentStep
      name: Step
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          WorkflowRun is one run of a list of steps. When it cannot go on it pauses and says why; after an
          entry in spec.resume only the unfinished work runs.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says what to run, and answers pauses.
            properties:
              abandonAfter:
                description: |-
                  AbandonAfter gives the run up once it has been stalled for this long; 0s suits CI. Waiting
                  for a budget, an answer or the end of a suspension does not count. The default is never.
                maxLength: 32
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                type: string
              anchors:
                description: Anchors are values in the outside world that must not
                  move while the run is paused.
                items:
                  description: |-
                    Anchor is a value in the outside world that the run's work rests on. It is recorded at the start
                    and after each effect, and compared at every resume and wake-up.
                  properties:
                    env:
                      description: Env is as for a step.
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    envFrom:
                      description: EnvFrom is as for a step.
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    image:
                      description: |-
                        Image is the container image. A script takes that of spec.defaults; git and webhooks have
                        defaults of their own.
                      minLength: 1
                      type: string
                    name:
                      description: Name identifies it among the anchors and hooks.
                      maxLength: 63
                      pattern: ^[A-Za-z][A-Za-z0-9_-]*$
                      type: string
                    onDrift:
                      description: OnDrift is as for git. The default is Pause.
                      enum:
                      - Pause
                      - Accept
                      type: string
                    read:
                      description: Read is a script that prints the value.
                      minLength: 1
                      type: string
                    resources:
                      description: Resources is as for a step.
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                        requests:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    sync:
                      description: Sync is a script that brings the files from $ANCHOR_OLD
                        to $ANCHOR_NEW when drift is accepted.
                      type: string
                    timeout:
                      description: Timeout limits each attempt. The default is 10m,
                        and no limit for a checkout.
                      maxLength: 32
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                      type: string
                  required:
                  - name
                  - read
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              budget:
                additionalProperties:
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                description: |-
                  Budget holds limits by meter. The meter "time" takes a duration and counts while any step
                  runs; others take a number and count what steps report with "reprise usage". At a limit
                  nothing new starts. The default is no limit.
                maxProperties: 32
                type: object
              cacheScope:
                description: |-
                  CacheScope keeps untrusted work from poisoning caches and memoized results. The run writes only this
                  scope, and reads it and then the scope "default". The default is the branch or ref that git checks out, as
                  in refs/heads/NAME. For the default branch, a commit that it contains, or a run without git, it is "default".
                maxLength: 300
                pattern: ^[!-~]+$
                type: string
              cancel:
                description: |-
                  Cancel stops the run now, and ends it as Abandoned with the reason Cancelled and this text.
                  Effects that have started are left to end, and hooks are told. Removing it does nothing.
                maxLength: 1024
                type: string
              clean:
                description: |-
                  Clean deletes the run with its checkpoints, files and logs, for good, as soon as it is
                  finished or paused.
                type: boolean
              deadline:
                description: Deadline cancels the run this long after it was created,
                  pauses included. The default is never.
                maxLength: 32
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                type: string
              debug:
                description: |-
                  Debug holds requests for shells in the run's attempts. Each is acted on once, and its state appears
                  in status.debug. Removing an entry closes its shell. Adding one needs the right to exec in pods.
                items:
                  description: |-
                    DebugRequest asks for a shell with the image, variables, inputs and files of an attempt. Once
                    status.debug names its pod, enter it with kubectl exec -it POD -- /reprise/bin/reprise shell.
                  properties:
                    attempt:
                      description: |-
                        Attempt counts the starts of the step or the item from 1, through all resumes. The default is
                        the latest. If it is still running, the shell joins its pod.
                      format: int32
                      minimum: 1
                      type: integer
                    before:
                      description: Before gives the files that the attempt started
                        from. The default is those that it left.
                      type: boolean
                    by:
                      description: By says who asks.
                      maxLength: 256
                      type: string
                    credentials:
                      description: |-
                        Credentials gives the shell of an effect, the checkout or a hook's step its Secrets and its
                        service account. The default is false. The shell of any other step always has them.
                      type: boolean
                    id:
                      description: ID names the shell. Each id is acted on once.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    image:
                      description: |-
                        Image replaces the attempt's image, for one that has no shell or lacks a tool. The default is
                        the very image that the attempt ran.
                      maxLength: 1024
                      pattern: ^[^@\s]\S*$
                      type: string
                    keep:
                      description: |-
                        Keep makes the files that the shell leaves those that the paused step starts from at its next
                        resume. The default is to discard them. A check takes none, and nor does an effect after a check.
                      type: boolean
                    path:
                      description: Path is that of a step, or of an item of a fan-out.
                      maxLength: 4096
                      minLength: 1
                      type: string
                  required:
                  - id
                  - path
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - id
                x-kubernetes-list-type: map
              defaults:
                description: Defaults holds settings for every step. A step's own
                  settings win, and lists merge by name.
                properties:
                  budget:
                    additionalProperties:
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    description: |-
                      Budget holds the step's own limits by meter, written as in spec.budget. They count all attempts
                      and fix rounds, and each item by itself. At a limit the command is stopped, its files are kept,
                      and the step pauses. The default is no limit.
                    maxProperties: 32
                    type: object
                  caches:
                    description: Caches are folders that only make the step faster,
                      kept from run to run in the namespace. The default is none.
                    items:
                      description: |-
                        Cache is a folder that only makes a step faster. It is restored before the command and saved after a success,
                        and is part of no key and no result.
                      properties:
                        keyFiles:
                          description: |-
                            KeyFiles holds gitignore patterns for the files that decide what belongs in the folder. The newest entry
                            that was saved with the same such files is restored, else the newest of this name. The default is none.
                          items:
                            maxLength: 1024
                            minLength: 1
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        name:
                          description: Name identifies the cache among all runs of
                            the namespace.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
                          type: string
                        path:
                          description: |-
                            Path is the folder: relative to the workspace, under $HOME as in ~/.npm, or absolute. It must be
                            absent or empty when the step begins.
                          maxLength: 1024
                          minLength: 1
                          type: string
                      required:
                      - name
                      - path
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  entrypoint:
                    description: |-
                      Entrypoint set to Wrap passes run or command through the image's entrypoint, for an image that
                      sets up its environment there. The default is Ignore.
                    enum:
                    - Ignore
                    - Wrap
                    type: string
                  env:
                    description: Env is as for a container, but a value arrives byte
                      for byte unless expandEnv is set.
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  default: false
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  maxItems: 0
                                  maxProperties: 0
                                  minItems: 1
                                  minProperties: 1
                                  not:
                                    enum:
                                    - true
                                    - false
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-preserve-unknown-fields: true
                                resource:
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  envFrom:
                    description: EnvFrom is as for a container.
                    items:
                      properties:
                        configMapRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        prefix:
                          type: string
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  expandEnv:
                    description: |-
                      ExpandEnv replaces $(NAME) in the values of env with that variable, and $$ with $, as in a
                      pod. The default is false.
                    type: boolean
                  image:
                    description: 'Image is the container image. Its entrypoint is
                      used only with args alone or entrypoint: Wrap.'
                    minLength: 1
                    type: string
                  imagePullPolicy:
                    description: ImagePullPolicy is as for a container.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  keepHome:
                    description: |-
                      KeepHome lists files and folders under $HOME, such as .claude, that are saved with the
                      workspace. Later attempts, fix rounds and dependants that list the same path get them. They are
                      no change for checks or git. A step's list replaces that of the defaults. The default is none.
                    items:
                      maxLength: 256
                      minLength: 1
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  pauseOn:
                    description: |-
                      PauseOn turns an exit code or a line of the log into a pause. The first rule that matches
                      applies, and a step's own come before the defaults.
                    items:
                      description: |-
                        PauseRule recognises an ending that calls for a pause and not a retry. If it has both match and
                        exitCodes, both must hold.
                      properties:
                        always:
                          description: Always also reads attempts that exit with 0.
                          type: boolean
                        exitCodes:
                          description: ExitCodes lists exit codes.
                          items:
                            format: int32
                            maximum: 255
                            minimum: 0
                            type: integer
                          type: array
                          x-kubernetes-list-type: atomic
                        match:
                          description: |-
                            Match is a regular expression (RE2), looked for in the last 4 KiB of the log. A group named
                            until, as in (?P<until>\S+), gives the end of the pause: RFC 3339, seconds since 1970 or a duration.
                          maxLength: 1024
                          type: string
                        maxPauses:
                          description: |-
                            MaxPauses is how many pauses in a row may end by themselves. The step then pauses as StepFailed,
                            with its files kept. The default is 10.
                          format: int32
                          minimum: 1
                          type: integer
                        reason:
                          description: Reason is the reason of the pause. The default
                            is Budget.
                          enum:
                          - Budget
                          - EnvironmentFault
                          - StepFailed
                          type: string
                        wait:
                          description: |-
                            Wait makes a Budget pause end by itself after this long, unless match has found a time. By
                            default it waits for a resume.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  pod:
                    description: Pod holds the settings of the step's pod.
                    properties:
                      affinity:
                        description: Affinity is as for a pod.
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - nodeSelectorTerms
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are put on the pod.
                        type: object
                      automountServiceAccountToken:
                        description: AutomountServiceAccountToken is as for a pod.
                          The default is true only if serviceAccountName is set.
                        type: boolean
                      dnsConfig:
                        description: DNSConfig is as for a pod.
                        properties:
                          nameservers:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          options:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          searches:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      dnsPolicy:
                        description: DNSPolicy is as for a pod.
                        enum:
                        - ClusterFirst
                        - ClusterFirstWithHostNet
                        - Default
                        - None
                        type: string
                      hostAliases:
                        description: HostAliases is as for a pod.
                        items:
                          properties:
                            hostnames:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            ip:
                              type: string
                          required:
                          - ip
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      imagePullSecrets:
                        description: ImagePullSecrets is as for a pod.
                        items:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
                        x-kubernetes-list-type: atomic
                      initContainers:
                        description: |-
                          InitContainers run in turn before the sidecars and the step. One that mounts the volume
                          "workspace" finds the step's files there, and the step gets its changes.
                        items:
                          properties:
                            args:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            env:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fileKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            default: false
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            minItems: 1
                                            minProperties: 1
                                            not:
                                              enum:
                                              - true
                                              - false
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      secretKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                    type: object
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  prefix:
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            - value
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            - value
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                stopSignal:
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    type: string
                                  protocol:
                                    default: TCP
                                    type: string
                                required:
                                - containerPort
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - containerPort
                              - protocol
                              x-kubernetes-list-type: map
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                              type: object
                            restartPolicy:
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        type: array
                                        x-kubernetes-list-type: set
                                    required:
                                    - operator
                                    type: object
                                required:
                                - action
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    drop:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            terminationMessagePath:
                              type: string
                            terminationMessagePolicy:
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - devicePath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - devicePath
                              x-kubernetes-list-type: map
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    type: string
                                  subPath:
                                    type: string
                                  subPathExpr:
                                    type: string
                                required:
                                - mountPath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - mountPath
                              x-kubernetes-list-type: map
                            workingDir:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels are put on the pod.
                        type: object
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: NodeSelector is as for a pod.
                        type: object
                      priorityClassName:
                        description: PriorityClassName is as for a pod.
                        type: string
                      resourceClaims:
                        description: ResourceClaims is as for a pod. A step uses one
                          by naming it in resources.claims.
                        items:
                          properties:
                            name:
                              type: string
                            resourceClaimName:
                              type: string
                            resourceClaimTemplateName:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      reuse:
                        description: Reuse lets a later step run in this pod when
                          it could not tell. The default is true.
                        type: boolean
                      runtimeClassName:
                        description: RuntimeClassName is as for a pod.
                        type: string
                      schedulerName:
                        description: SchedulerName is as for a pod.
                        type: string
                      securityContext:
                        description: SecurityContext is as for a pod.
                        properties:
                          appArmorProfile:
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                            required:
                            - type
                            type: object
                          fsGroup:
                            format: int64
                            type: integer
                          fsGroupChangePolicy:
                            type: string
                          runAsGroup:
                            format: int64
                            type: integer
                          runAsNonRoot:
                            type: boolean
                          runAsUser:
                            format: int64
                            type: integer
                          seLinuxChangePolicy:
                            type: string
                          seLinuxOptions:
                            properties:
                              level:
                                type: string
                              role:
                                type: string
                              type:
                                type: string
                              user:
                                type: string
                            type: object
                          seccompProfile:
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                            required:
                            - type
                            type: object
                          supplementalGroups:
                            items:
                              format: int64
                              type: integer
                            type: array
                            x-kubernetes-list-type: atomic
                          supplementalGroupsPolicy:
                            type: string
                          sysctls:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          windowsOptions:
                            properties:
                              gmsaCredentialSpec:
                                type: string
                              gmsaCredentialSpecName:
                                type: string
                              hostProcess:
                                type: boolean
                              runAsUserName:
                                type: string
                            type: object
                        type: object
                      serviceAccountName:
                        description: ServiceAccountName gives the step that account's
                          API token. By default it has none.
                        type: string
                      sidecars:
                        description: |-
                          Sidecars are containers that are ready before the step begins and end with it. One that mounts
                          the volume "workspace" starts with the step's files there.
                        items:
                          properties:
                            args:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            env:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fileKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            default: false
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            minItems: 1
                                            minProperties: 1
                                            not:
                                              enum:
                                              - true
                                              - false
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      secretKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                    type: object
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  prefix:
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            - value
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            - value
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                stopSignal:
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    type: string
                                  protocol:
                                    default: TCP
                                    type: string
                                required:
                                - containerPort
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - containerPort
                              - protocol
                              x-kubernetes-list-type: map
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                              type: object
                            restartPolicy:
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        type: array
                                        x-kubernetes-list-type: set
                                    required:
                                    - operator
                                    type: object
                                required:
                                - action
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    drop:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            terminationMessagePath:
                              type: string
                            terminationMessagePolicy:
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - devicePath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - devicePath
                              x-kubernetes-list-type: map
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    type: string
                                  subPath:
                                    type: string
                                  subPathExpr:
                                    type: string
                                required:
                                - mountPath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - mountPath
                              x-kubernetes-list-type: map
                            workingDir:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      startAhead:
                        description: StartAhead lets a pod that holds little start
                          up to 30 seconds before its step is ready. The default is
                          true.
                        type: boolean
                      startDeadline:
                        description: |-
                          StartDeadline is how long a scheduled pod may be unable to start before the run pauses. The
                          default is 5m.
                        maxLength: 32
                        pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                        type: string
                      terminationGracePeriodSeconds:
                        description: |-
                          TerminationGracePeriodSeconds is the time that a stopped step has to end and have its files
                          saved. The default is 30.
                        format: int64
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: Tolerations is as for a pod.
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              format: int64
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      topologySpreadConstraints:
                        description: TopologySpreadConstraints is as for a pod.
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            matchLabelKeys:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            maxSkew:
                              format: int32
                              type: integer
                            minDomains:
                              format: int32
                              type: integer
                            nodeAffinityPolicy:
                              type: string
                            nodeTaintsPolicy:
                              type: string
                            topologyKey:
                              type: string
                            whenUnsatisfiable:
                              type: string
                          required:
                          - maxSkew
                          - topologyKey
                          - whenUnsatisfiable
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      volumes:
                        description: Volumes is as for a pod.
                        items:
                          properties:
                            awsElasticBlockStore:
                              properties:
                                fsType:
                                  type: string
                                partition:
                                  format: int32
                                  type: integer
                                readOnly:
                                  type: boolean
                                volumeID:
                                  type: string
                              required:
                              - volumeID
                              type: object
                            azureDisk:
                              properties:
                                cachingMode:
                                  type: string
                                diskName:
                                  type: string
                                diskURI:
                                  type: string
                                fsType:
                                  default: ext4
                                  type: string
                                kind:
                                  type: string
                                readOnly:
                                  default: false
                                  type: boolean
                              required:
                              - diskName
                              - diskURI
                              type: object
                            azureFile:
                              properties:
                                readOnly:
                                  type: boolean
                                secretName:
                                  type: string
                                shareName:
                                  type: string
                              required:
                              - secretName
                              - shareName
                              type: object
                            cephfs:
                              properties:
                                monitors:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretFile:
                                  type: string
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                user:
                                  type: string
                              required:
                              - monitors
                              type: object
                            cinder:
                              properties:
                                fsType:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                volumeID:
                                  type: string
                              required:
                              - volumeID
                              type: object
                            configMap:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            csi:
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  type: string
                                nodePublishSecretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                readOnly:
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    type: string
                                  type: object
                              required:
                              - driver
                              type: object
                            downwardAPI:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        type: string
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            minItems: 1
                                            minProperties: 1
                                            not:
                                              enum:
                                              - true
                                              - false
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            emptyDir:
                              properties:
                                medium:
                                  type: string
                                mode:
                                  format: int32
                                  type: integer
                                sizeLimit:
                                  maxItems: 0
                                  maxProperties: 0
                                  minItems: 1
                                  minProperties: 1
                                  not:
                                    enum:
                                    - true
                                    - false
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                            ephemeral:
                              properties:
                                volumeClaimTemplate:
                                  properties:
                                    metadata:
                                      type: object
                                    spec:
                                      properties:
                                        accessModes:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        dataSource:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        dataSourceRef:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                        resources:
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                minItems: 1
                                                minProperties: 1
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                minItems: 1
                                                minProperties: 1
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                          type: object
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        storageClassName:
                                          type: string
                                        volumeAttributesClassName:
                                          type: string
                                        volumeMode:
                                          type: string
                                        volumeName:
                                          type: string
                                      type: object
                                  required:
                                  - spec
                                  type: object
                              type: object
                            fc:
                              properties:
                                fsType:
                                  type: string
                                lun:
                                  format: int32
                                  type: integer
                                readOnly:
                                  type: boolean
                                targetWWNs:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                wwids:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            flexVolume:
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  type: string
                                options:
                                  additionalProperties:
                                    type: string
                                  type: object
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                              required:
                              - driver
                              type: object
                            flocker:
                              properties:
                                datasetName:
                                  type: string
                                datasetUUID:
                                  type: string
                              type: object
                            gcePersistentDisk:
                              properties:
                                fsType:
                                  type: string
                                partition:
                                  format: int32
                                  type: integer
                                pdName:
                                  type: string
                                readOnly:
                                  type: boolean
                              required:
                              - pdName
                              type: object
                            gitRepo:
                              properties:
                                directory:
                                  type: string
                                repository:
                                  type: string
                                revision:
                                  type: string
                              required:
                              - repository
                              type: object
                            glusterfs:
                              properties:
                                endpoints:
                                  type: string
                                path:
                                  type: string
                                readOnly:
                                  type: boolean
                              required:
                              - endpoints
                              - path
                              type: object
                            hostPath:
                              properties:
                                path:
                                  type: string
                                type:
                                  type: string
                              required:
                              - path
                              type: object
                            image:
                              properties:
                                pullPolicy:
                                  type: string
                                reference:
                                  type: string
                              type: object
                            iscsi:
                              properties:
                                chapAuthDiscovery:
                                  type: boolean
                                chapAuthSession:
                                  type: boolean
                                fsType:
                                  type: string
                                initiatorName:
                                  type: string
                                iqn:
                                  type: string
                                iscsiInterface:
                                  default: default
                                  type: string
                                lun:
                                  format: int32
                                  type: integer
                                portals:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                targetPortal:
                                  type: string
                              required:
                              - iqn
                              - lun
                              - targetPortal
                              type: object
                            name:
                              type: string
                            nfs:
                              properties:
                                path:
                                  type: string
                                readOnly:
                                  type: boolean
                                server:
                                  type: string
                              required:
                              - path
                              - server
                              type: object
                            persistentVolumeClaim:
                              properties:
                                claimName:
                                  type: string
                                readOnly:
                                  type: boolean
                              required:
                              - claimName
                              type: object
                            photonPersistentDisk:
                              properties:
                                fsType:
                                  type: string
                                pdID:
                                  type: string
                              required:
                              - pdID
                              type: object
                            portworxVolume:
                              properties:
                                fsType:
                                  type: string
                                readOnly:
                                  type: boolean
                                volumeID:
                                  type: string
                              required:
                              - volumeID
                              type: object
                            projected:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                sources:
                                  items:
                                    properties:
                                      clusterTrustBundle:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                          path:
                                            type: string
                                          signerName:
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                        required:
                                        - path
                                        type: object
                                      configMap:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  format: int64
                                                  type: integer
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      downwardAPI:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                fieldRef:
                                                  properties:
                                                    apiVersion:
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  type: string
                                                resourceFieldRef:
                                                  properties:
                                                    containerName:
                                                      type: string
                                                    divisor:
                                                      maxItems: 0
                                                      maxProperties: 0
                                                      minItems: 1
                                                      minProperties: 1
                                                      not:
                                                        enum:
                                                        - true
                                                        - false
                                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    resource:
                                                      type: string
                                                  required:
                                                  - resource
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                user:
                                                  format: int64
                                                  type: integer
                                              required:
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      podCertificate:
                                        properties:
                                          certificateChainPath:
                                            type: string
                                          credentialBundlePath:
                                            type: string
                                          keyPath:
                                            type: string
                                          keyType:
                                            type: string
                                          maxExpirationSeconds:
                                            format: int32
                                            type: integer
                                          signerName:
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        required:
                                        - keyType
                                        - signerName
                                        type: object
                                      secret:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  format: int64
                                                  type: integer
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      serviceAccountToken:
                                        properties:
                                          audience:
                                            type: string
                                          expirationSeconds:
                                            format: int64
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                        required:
                                        - path
                                        type: object
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            quobyte:
                              properties:
                                group:
                                  type: string
                                readOnly:
                                  type: boolean
                                registry:
                                  type: string
                                tenant:
                                  type: string
                                user:
                                  type: string
                                volume:
                                  type: string
                              required:
                              - registry
                              - volume
                              type: object
                            rbd:
                              properties:
                                fsType:
                                  type: string
                                image:
                                  type: string
                                keyring:
                                  default: /etc/ceph/keyring
                                  type: string
                                monitors:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                pool:
                                  default: rbd
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                user:
                                  default: admin
                                  type: string
                              required:
                              - image
                              - monitors
                              type: object
                            scaleIO:
                              properties:
                                fsType:
                                  default: xfs
                                  type: string
                                gateway:
                                  type: string
                                protectionDomain:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                sslEnabled:
                                  type: boolean
                                storageMode:
                                  default: ThinProvisioned
                                  type: string
                                storagePool:
                                  type: string
                                system:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - gateway
                              - secretRef
                              - system
                              type: object
                            secret:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                optional:
                                  type: boolean
                                secretName:
                                  type: string
                              type: object
                            storageos:
                              properties:
                                fsType:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                volumeName:
                                  type: string
                                volumeNamespace:
                                  type: string
                              type: object
                            vsphereVolume:
                              properties:
                                fsType:
                                  type: string
                                storagePolicyID:
                                  type: string
                                storagePolicyName:
                                  type: string
                                volumePath:
                                  type: string
                              required:
                              - volumePath
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      workspace:
                        description: Workspace chooses the volume that holds the workspace.
                          The default is the node's ephemeral storage.
                        properties:
                          emptyDir:
                            description: 'EmptyDir keeps the files on the node''s
                              disk, or with medium: Memory in memory. It is the default.'
                            properties:
                              medium:
                                type: string
                              mode:
                                format: int32
                                type: integer
                              sizeLimit:
                                maxItems: 0
                                maxProperties: 0
                                minItems: 1
                                minProperties: 1
                                not:
                                  enum:
                                  - true
                                  - false
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                          ephemeral:
                            description: |-
                              Ephemeral gives each pod a PersistentVolumeClaim that is deleted with it. {} is a ReadWriteOnce
                              claim of the default storage class.
                            properties:
                              volumeClaimTemplate:
                                properties:
                                  metadata:
                                    type: object
                                  spec:
                                    properties:
                                      accessModes:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      dataSource:
                                        properties:
                                          apiGroup:
                                            type: string
                                          kind:
                                            type: string
                                          name:
                                            type: string
                                        required:
                                        - kind
                                        - name
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      dataSourceRef:
                                        properties:
                                          apiGroup:
                                            type: string
                                          kind:
                                            type: string
                                          name:
                                            type: string
                                          namespace:
                                            type: string
                                        required:
                                        - kind
                                        - name
                                        type: object
                                      resources:
                                        properties:
                                          limits:
                                            additionalProperties:
                                              maxItems: 0
                                              maxProperties: 0
                                              minItems: 1
                                              minProperties: 1
                                              not:
                                                enum:
                                                - true
                                                - false
                                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: object
                                          requests:
                                            additionalProperties:
                                              maxItems: 0
                                              maxProperties: 0
                                              minItems: 1
                                              minProperties: 1
                                              not:
                                                enum:
                                                - true
                                                - false
                                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: object
                                        type: object
                                      selector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      storageClassName:
                                        type: string
                                      volumeAttributesClassName:
                                        type: string
                                      volumeMode:
                                        type: string
                                      volumeName:
                                        type: string
                                    type: object
                                required:
                                - spec
                                type: object
                            type: object
                          size:
                            description: |-
                              Size is the room on the volume. A step that needs more fails. By default an emptyDir has no
                              limit of its own.
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  requires:
                    description: Requires names programs that the image must have.
                      They are looked for before any step runs.
                    items:
                      minLength: 1
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  resources:
                    description: Resources is as for a container. Changing it invalidates
                      nothing.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          maxItems: 0
                          maxProperties: 0
                          minItems: 1
                          minProperties: 1
                          not:
                            enum:
                            - true
                            - false
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                      requests:
                        additionalProperties:
                          maxItems: 0
                          maxProperties: 0
                          minItems: 1
                          minProperties: 1
                          not:
                            enum:
                            - true
                            - false
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  retry:
                    description: Retry starts further attempts without a resume. The
                      default is one attempt.
                    properties:
                      attempts:
                        description: |-
                          Attempts is how many attempts may fail, the first included, before the run pauses. The
                          default is 1.
                        format: int32
                        maximum: 1000
                        minimum: 1
                        type: integer
                      backoff:
                        description: |-
                          Backoff is the wait after the first failure. It doubles with each one, up to maxBackoff. The
                          default is 1s.
                        maxLength: 32
                        pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                        type: string
                      exitCodes:
                        description: ExitCodes retries only failures with one of these
                          codes. By default every failure is retried.
                        items:
                          format: int32
                          maximum: 255
                          minimum: 1
                          type: integer
                        type: array
                        x-kubernetes-list-type: atomic
                      interruptions:
                        description: |-
                          Interruptions is how often the step restarts after its pod was evicted, preempted or
                          deleted. These use no attempt. The default is 3.
                        format: int32
                        maximum: 1000
                        minimum: 0
                        type: integer
                      keepFiles:
                        description: |-
                          KeepFiles set to true continues from the last save after an interruption or a failure, and false
                          after neither. By default a step with keepHome or saveEvery continues after an interruption, and
                          any other step starts again from its input files.
                        type: boolean
                      maxBackoff:
                        description: MaxBackoff is the longest wait. The default is
                          5m, or backoff if that is longer.
                        maxLength: 32
                        pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                        type: string
                      maxMemory:
                        description: |-
                          MaxMemory restarts a step that ran out of memory with twice as much, up to this. Those restarts
                          use no attempt. The step needs a memory limit or request. By default memory is never raised.
                        maxItems: 0
                        maxProperties: 0
                        minItems: 1
                        minProperties: 1
                        not:
                          enum:
                          - true
                          - false
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  saveEvery:
                    description: |-
                      SaveEvery saves the workspace and keepHome at this interval while the command runs. The default
                      is 5m with keepHome or retry.keepFiles, and otherwise never, which 0s also means.
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                    type: string
                  securityContext:
                    description: SecurityContext is as for a container.
                    properties:
                      allowPrivilegeEscalation:
                        type: boolean
                      appArmorProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      capabilities:
                        properties:
                          add:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          drop:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      privileged:
                        type: boolean
                      procMount:
                        type: string
                      readOnlyRootFilesystem:
                        type: boolean
                      runAsGroup:
                        format: int64
                        type: integer
                      runAsNonRoot:
                        type: boolean
                      runAsUser:
                        format: int64
                        type: integer
                      seLinuxOptions:
                        properties:
                          level:
                            type: string
                          role:
                            type: string
                          type:
                            type: string
                          user:
                            type: string
                        type: object
                      seccompProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      windowsOptions:
                        properties:
                          gmsaCredentialSpec:
                            type: string
                          gmsaCredentialSpecName:
                            type: string
                          hostProcess:
                            type: boolean
                          runAsUserName:
                            type: string
                        type: object
                    type: object
                  timeout:
                    description: Timeout limits each attempt's command. The default
                      is no limit.
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                    type: string
                  usage:
                    description: |-
                      Usage counts spend from the lines of the log as they are printed. A step's list replaces that
                      of the defaults. By default only "reprise usage" counts.
                    items:
                      description: UsageRule finds what a step has spent in its log.
                      properties:
                        cumulative:
                          description: |-
                            Cumulative says that the number is the attempt's total so far, so that only its growth is
                            added. The default is false.
                          type: boolean
                        match:
                          description: |-
                            Match is a regular expression (RE2), looked for in each line. Its group named amount, or else
                            its first group, is the number to add. Without a group, each match adds 1.
                          maxLength: 1024
                          minLength: 1
                          type: string
                        meter:
                          description: Meter names what is spent, such as usd or tokens.
                          maxLength: 63
                          minLength: 1
                          type: string
                      required:
                      - match
                      - meter
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  volumeMounts:
                    description: VolumeMounts mounts volumes from pod.volumes. What
                      they hold is not saved.
                    items:
                      properties:
                        bindMountOptions:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        mountPath:
                          type: string
                        mountPropagation:
                          type: string
                        name:
                          type: string
                        readOnly:
                          type: boolean
                        recursiveReadOnly:
                          type: string
                        subPath:
                          type: string
                        subPathExpr:
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  workingDir:
                    description: |-
                      WorkingDir is where the command starts: relative to the workspace, or absolute. It is made if
                      it is missing. The default is the workspace.
                    maxLength: 4096
                    type: string
                type: object
              dryRun:
                description: |-
                  DryRun skips every effect, tells no hook, supersedes no run and purges no branch. The run never becomes
                  Ready. It cannot be changed. The default is false.
                type: boolean
              failFast:
                description: FailFast cancels the run at the first failure that would
                  pause it. The default is false.
                type: boolean
              git:
                description: Git is checked out before the first step. Expressions
                  read git.commit and git.branch.
                properties:
                  base:
                    description: Base is the branch that a new one starts from. The
                      default is the remote's default branch.
                    maxLength: 255
                    type: string
                  branch:
                    description: |-
                      Branch is checked out, and made from base if the remote lacks it. Write NAME or
                      refs/heads/NAME. The default is base.
                    maxLength: 255
                    type: string
                  depth:
                    description: Depth fetches only this many commits, with their
                      tags. The default is all.
                    format: int32
                    minimum: 1
                    type: integer
                  env:
                    description: Env is as for a step.
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  default: false
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  maxItems: 0
                                  maxProperties: 0
                                  minItems: 1
                                  minProperties: 1
                                  not:
                                    enum:
                                    - true
                                    - false
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-preserve-unknown-fields: true
                                resource:
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  envFrom:
                    description: EnvFrom is as for a step.
                    items:
                      properties:
                        configMapRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        prefix:
                          type: string
                        secretRef:
                          properties:
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  image:
                    description: |-
                      Image is the container image. A script takes that of spec.defaults; git and webhooks have
                      defaults of their own.
                    minLength: 1
                    type: string
                  onDrift:
                    description: |-
                      OnDrift says what happens when someone else has moved the branch. Accept merges their commits in
                      without a person, unless they conflict, and a check that then refuses starts its fix round. The
                      default is Pause.
                    enum:
                    - Pause
                    - Accept
                    type: string
                  resources:
                    description: Resources is as for a step.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          maxItems: 0
                          maxProperties: 0
                          minItems: 1
                          minProperties: 1
                          not:
                            enum:
                            - true
                            - false
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                      requests:
                        additionalProperties:
                          maxItems: 0
                          maxProperties: 0
                          minItems: 1
                          minProperties: 1
                          not:
                            enum:
                            - true
                            - false
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  revision:
                    description: |-
                      Revision pins a commit, a tag, a branch or another ref, such as refs/pull/7/head. The branch
                      is then no anchor.
                    maxLength: 255
                    type: string
                  secretRef:
                    description: |-
                      SecretRef names a Secret with token (and perhaps username), or with ssh-privatekey and
                      known_hosts. Of the steps, only effects can use it.
                    properties:
                      name:
                        default: ""
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  submodules:
                    description: Submodules checks them out too.
                    type: boolean
                  timeout:
                    description: Timeout limits each attempt. The default is 10m,
                      and no limit for a checkout.
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                    type: string
                  url:
                    description: URL is the repository's, over HTTPS or SSH. It must
                      hold no password. It is required, unless set gives it.
                    maxLength: 2048
                    minLength: 1
                    type: string
                type: object
              hooks:
                description: Hooks tell the world of the run's events, and clean up
                  after it.
                items:
                  description: Hook tells the world of a run's events, in order and
                    at least once each.
                  properties:
                    attempts:
                      description: |-
                        Attempts is how often a delivery is tried before it waits for the next event or resume. The
                        default is 10.
                      format: int32
                      maximum: 1000
                      minimum: 1
                      type: integer
                    backoff:
                      description: Backoff is the wait after the first failure. It
                        doubles with each one, up to 5m. The default is 1s.
                      maxLength: 32
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                      type: string
                    env:
                      description: Env is as for a step.
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    envFrom:
                      description: EnvFrom is as for a step.
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    events:
                      description: Events lists those that it hears of.
                      items:
                        description: HookEvent is a turn that a run takes.
                        enum:
                        - started
                        - paused
                        - resumed
                        - succeeded
                        - abandoned
                        type: string
                      maxItems: 5
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    image:
                      description: |-
                        Image is the container image. A script takes that of spec.defaults; git and webhooks have
                        defaults of their own.
                      minLength: 1
                      type: string
                    name:
                      description: Name identifies it among the anchors and hooks.
                      maxLength: 63
                      pattern: ^[A-Za-z][A-Za-z0-9_-]*$
                      type: string
                    required:
                      description: Required pauses the run if the hook cannot be delivered,
                        and holds Ready until it is.
                      type: boolean
                    resources:
                      description: Resources is as for a step.
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                        requests:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    run:
                      description: Run is a script. It gets the run's latest files,
                        $EVENT_TYPE, and the event as JSON in $EVENT.
                      minLength: 1
                      type: string
                    steps:
                      description: |-
                        Steps makes the hook a group, whose expressions can also read event. A step that fails, fails the
                        delivery, and the next try runs only the unfinished ones. There are no checks or questions.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 100
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    timeout:
                      description: Timeout limits each attempt. The default is 10m,
                        and no limit for a checkout.
                      maxLength: 32
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                      type: string
                    webhook:
                      description: Webhook is an HTTP request.
                      properties:
                        body:
                          description: Body is a CEL expression over event, inputs,
                            git and steps, sent as JSON. The default is a CloudEvent.
                          type: string
                        headers:
                          description: Headers are added to the request.
                          items:
                            description: Header is an HTTP header.
                            properties:
                              name:
                                description: Name is the header's name.
                                pattern: ^[A-Za-z0-9_-]+$
                                type: string
                              value:
                                description: Value is its value, or what comes before
                                  that of valueFrom, such as "Bearer ".
                                pattern: ^[^\r\n]*$
                                type: string
                              valueFrom:
                                description: ValueFrom is the key of a Secret.
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            required:
                            - name
                            type: object
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        method:
                          description: Method is the request's. The default is POST.
                          enum:
                          - POST
                          - PUT
                          - PATCH
                          type: string
                        path:
                          description: Path is a CEL expression whose value is appended
                            to the URL.
                          type: string
                        url:
                          description: URL is where the request goes.
                          pattern: ^https?://
                          type: string
                        urlFrom:
                          description: URLFrom is the key of a Secret that holds the
                            URL.
                          properties:
                            key:
                              type: string
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                      x-kubernetes-validations:
                      - message: a webhook needs exactly one of url and urlFrom
                        rule: has(self.url) != has(self.urlFrom)
                    when:
                      description: |-
                        When is a CEL expression over event, inputs, git and steps. If it is false, the hook is not told
                        of that event. The default is true.
                      type: string
                    with:
                      additionalProperties:
                        type: string
                      description: With maps the script's variables to CEL expressions
                        over event, inputs, git and steps.
                      maxProperties: 256
                      type: object
                  required:
                  - events
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: a hook needs exactly one of run, webhook and steps
                    rule: '(has(self.run) ? 1 : 0) + (has(self.webhook) ? 1 : 0) +
                      (has(self.steps) ? 1 : 0) == 1'
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              inputs:
                additionalProperties:
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                description: |-
                  Inputs holds any JSON values, which expressions read as inputs.NAME. They are fixed once the
                  run has started.
                maxProperties: 1000
                type: object
              locks:
                description: |-
                  Locks are held from before the first step until the end, pauses included. Their keys can read
                  inputs and run. Those of a template that a step uses are held by that step.
                items:
                  description: Lock limits how many steps, groups and runs of a namespace
                    do something at once.
                  properties:
                    key:
                      description: |-
                        Key is a CEL expression, such as inputs.branch. Each of its values is a lock of its own. By default
                        the name alone is the lock.
                      maxLength: 4096
                      type: string
                    limit:
                      description: |-
                        Limit is how many may hold the lock at once. If its holders and waiters disagree, the smallest
                        applies. The default is 1.
                      format: int32
                      maximum: 1000
                      minimum: 1
                      type: integer
                    name:
                      description: Name identifies the lock in the namespace.
                      maxLength: 63
                      pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              notes:
                description: |-
                  Notes holds people's notes for the attempts that start from now on. Each is taken once, and
                  changing or removing it afterwards does nothing.
                items:
                  description: NoteRequest is a person's note for the attempts that
                    start after it.
                  properties:
                    by:
                      description: By says who writes.
                      maxLength: 256
                      type: string
                    id:
                      description: ID names the note. Each id is taken once.
                      maxLength: 63
                      minLength: 1
                      type: string
                    text:
                      description: Text is kept in the record, and given to attempts
                        in $REPRISE_CONTEXT.
                      maxLength: 4096
                      minLength: 1
                      type: string
                  required:
                  - id
                  - text
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-map-keys:
                - id
                x-kubernetes-list-type: map
              outputs:
                description: Outputs are values to show in status.outputs, or for
                  a step that uses the template to pass on.
                items:
                  description: ComputedOutput is an output of a run or a template.
                  properties:
                    name:
                      description: Name identifies it.
                      maxLength: 128
                      pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                      type: string
                    value:
                      description: Value is a CEL expression over inputs and steps.
                      minLength: 1
                      type: string
                  required:
                  - name
                  - value
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              parallelism:
                description: Parallelism is the most attempts that run at once. The
                  default is no limit.
                format: int32
                minimum: 1
                type: integer
              parent:
                description: Parent makes this run a fork or a reproduction of another.
                  It cannot be changed.
                properties:
                  from:
                    description: From is the path of a step that runs again, with
                      all after it, although it matches.
                    maxLength: 4096
                    type: string
                  mode:
                    description: |-
                      Mode is Continue, which reuses the results that still match, or Reproduce, which reuses none,
                      repeats no effect, and compares outputs and files. The default is Continue.
                    enum:
                    - Continue
                    - Reproduce
                    type: string
                  name:
                    description: Name is the parent's.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: from is for the mode Continue
                  rule: '!has(self.from) || !has(self.mode) || self.mode == ''Continue'''
              purge:
                description: |-
                  Purge makes clean delete git.branch on the remote first, unless that is base or the default
                  branch. If it cannot, the run stays and the condition Purged says why.
                type: boolean
              readAnchors:
                description: |-
                  ReadAnchors has a run with an open pause read its anchors again whenever this gets a new value. That
                  changes only status.anchors. status.anchorsReadFor has the value once they are read.
                maxLength: 128
                type: string
              resume:
                description: |-
                  Resume holds answers to pauses. Each entry is judged once, and its verdict appears in
                  status.resumes. Applying it again, reverting it or removing it does nothing.
                items:
                  description: |-
                    Resume answers one pause. With no option it runs the paused step again under the current spec,
                    with a new allowance of attempts.
                  properties:
                    abandon:
                      description: Abandon stops the run's pods and ends it for good.
                      type: boolean
                    acceptDrift:
                      description: |-
                        AcceptDrift goes on although an anchor has moved. Its sync runs on the files of unfinished
                        work, and what an interrupted attempt had saved is dropped.
                      type: boolean
                    adopt:
                      description: Adopt accepts an edit that discards finished or
                        running work. status.plan shows which.
                      type: boolean
                    allItems:
                      description: AllItems also answers the pauses that the same
                        step has, for the same reason, in other items.
                      type: boolean
                    answer:
                      description: Answer is free text in reply to an ask.
                      maxLength: 65536
                      type: string
                    by:
                      description: By says who asks.
                      maxLength: 256
                      type: string
                    choice:
                      description: Choice answers an ask that has choices.
                      maxLength: 256
                      type: string
                    defer:
                      description: Defer accepts findings by id. Only those that their
                        check marked deferrable can be.
                      items:
                        maxLength: 128
                        type: string
                      maxItems: 500
                      type: array
                      x-kubernetes-list-type: atomic
                    emptyServices:
                      description: EmptyServices goes on although services that the
                        paused step uses have lost what earlier steps left in them.
                      type: boolean
                    fresh:
                      description: Fresh starts over. History, spend and the record
                        of effects stay.
                      type: boolean
                    from:
                      description: |-
                        From is the path of a step, a group or an item to run again, with everything after it. Without a
                        key, as in sample/align, it means that step in every item.
                      maxLength: 4096
                      type: string
                    group:
                      description: Group is the group in ask.approvers that the one
                        who asks belongs to. The admission policy checks that.
                      maxLength: 256
                      type: string
                    import:
                      description: Import says that the paused step was done elsewhere.
                      properties:
                        files:
                          description: |-
                            Files names a snapshot in the run's store, which is laid over the step's input files.
                            "kubectl reprise resume --import-files" uploads one and sets this.
                          properties:
                            digest:
                              description: Digest is their SHA-256 sum.
                              type: string
                            size:
                              description: Size is their length.
                              format: int64
                              minimum: 0
                              type: integer
                          required:
                          - digest
                          - size
                          type: object
                        item:
                          description: Item is the key of the item that was done,
                            if a fan-out has several that are held.
                          maxLength: 256
                          type: string
                        outputs:
                          additionalProperties:
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          description: Outputs must meet the step's declared outputs.
                          maxProperties: 256
                          type: object
                        source:
                          description: Source says where or by whom the work was done.
                          maxLength: 1024
                          minLength: 1
                          type: string
                      required:
                      - source
                      type: object
                    keepFiles:
                      description: KeepFiles continues from the files that the paused
                        attempt saved last.
                      type: boolean
                    memory:
                      description: |-
                        Memory raises the memory limit of the paused attempts until they finish, and their request in
                        proportion. The spec stays as it is.
                      maxItems: 0
                      maxProperties: 0
                      minItems: 1
                      minProperties: 1
                      not:
                        enum:
                        - true
                        - false
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-preserve-unknown-fields: true
                    note:
                      description: Note is kept in the record and given to later attempts.
                      maxLength: 4096
                      type: string
                    pause:
                      description: Pause is the id of the pause, from status.pauses.
                      maxLength: 128
                      minLength: 1
                      type: string
                    prefer:
                      description: |-
                        Prefer names the step, or step[item], whose side wins a workspace conflict. In a conflict with
                        drift it is run or remote.
                      maxLength: 4096
                      type: string
                    refresh:
                      description: Refresh reads the run's templates again. What has
                        changed in them is judged like an edit.
                      type: boolean
                    repeat:
                      description: Repeat holds the paths of effects that may run
                        once more.
                      items:
                        maxLength: 4096
                        type: string
                      maxItems: 1000
                      type: array
                      x-kubernetes-list-type: atomic
                    skip:
                      description: |-
                        Skip holds the paths of failed steps and items to go on without. A step passes its input on, and
                        an item leaves the keys of its fan-out. Ready names them. A check or a question cannot be skipped.
                      items:
                        maxLength: 4096
                        type: string
                      maxItems: 1000
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - pause
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - pause
                x-kubernetes-list-type: map
              services:
                description: Services are containers that are ready before the steps,
                  and last until they end or pause.
                items:
                  description: |-
                    Service is a container that is ready before the steps of a run or a group, and lasts until they end or
                    pause. It has a pod of its own, with the settings in defaults.pod.
                  properties:
                    args:
                      description: Args is as for a container.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    command:
                      description: Command is as for a container. The default is the
                        image's entrypoint.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    env:
                      description: Env is as for a container. The variables in defaults
                        are not added.
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    envFrom:
                      description: EnvFrom is as for a container.
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    image:
                      description: Image is the container image.
                      minLength: 1
                      type: string
                    imagePullPolicy:
                      description: ImagePullPolicy is as for a container.
                      enum:
                      - Always
                      - IfNotPresent
                      - Never
                      type: string
                    name:
                      description: Name identifies the service. A step gets its address
                        with services.NAME.host in with.
                      maxLength: 63
                      pattern: ^[A-Za-z][A-Za-z0-9_-]*$
                      type: string
                    ports:
                      description: Ports is as for a container.
                      items:
                        properties:
                          containerPort:
                            format: int32
                            type: integer
                          hostIP:
                            type: string
                          hostPort:
                            format: int32
                            type: integer
                          name:
                            type: string
                          protocol:
                            default: TCP
                            type: string
                        required:
                        - containerPort
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    readinessProbe:
                      description: ReadinessProbe says when steps may begin. The default
                        is that the first TCP port takes a connection.
                      properties:
                        exec:
                          properties:
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        failureThreshold:
                          format: int32
                          type: integer
                        grpc:
                          properties:
                            mode:
                              type: string
                            port:
                              format: int32
                              type: integer
                            service:
                              default: ""
                              type: string
                          required:
                          - port
                          type: object
                        httpGet:
                          properties:
                            host:
                              type: string
                            httpHeaders:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            protocol:
                              type: string
                            scheme:
                              type: string
                          required:
                          - port
                          type: object
                        initialDelaySeconds:
                          format: int32
                          type: integer
                        periodSeconds:
                          format: int32
                          type: integer
                        successThreshold:
                          format: int32
                          type: integer
                        tcpSocket:
                          properties:
                            host:
                              type: string
                            port:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        terminationGracePeriodSeconds:
                          format: int64
                          type: integer
                        timeoutSeconds:
                          format: int32
                          type: integer
                      type: object
                    resources:
                      description: Resources is as for a container. Those in defaults
                        do not apply.
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                        requests:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    securityContext:
                      description: SecurityContext is laid over that in defaults.
                      properties:
                        allowPrivilegeEscalation:
                          type: boolean
                        appArmorProfile:
                          properties:
                            localhostProfile:
                              type: string
                            type:
                              type: string
                          required:
                          - type
                          type: object
                        capabilities:
                          properties:
                            add:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            drop:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        privileged:
                          type: boolean
                        procMount:
                          type: string
                        readOnlyRootFilesystem:
                          type: boolean
                        runAsGroup:
                          format: int64
                          type: integer
                        runAsNonRoot:
                          type: boolean
                        runAsUser:
                          format: int64
                          type: integer
                        seLinuxOptions:
                          properties:
                            level:
                              type: string
                            role:
                              type: string
                            type:
                              type: string
                            user:
                              type: string
                          type: object
                        seccompProfile:
                          properties:
                            localhostProfile:
                              type: string
                            type:
                              type: string
                          required:
                          - type
                          type: object
                        windowsOptions:
                          properties:
                            gmsaCredentialSpec:
                              type: string
                            gmsaCredentialSpecName:
                              type: string
                            hostProcess:
                              type: boolean
                            runAsUserName:
                              type: string
                          type: object
                      type: object
                    stateless:
                      description: |-
                        Stateless says that no step depends on what an earlier one left in the service, so that it may start
                        again unasked. By default the run pauses when such state is lost.
                      type: boolean
                    volumeMounts:
                      description: VolumeMounts mounts volumes from defaults.pod.volumes.
                      items:
                        properties:
                          bindMountOptions:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          mountPath:
                            type: string
                          mountPropagation:
                            type: string
                          name:
                            type: string
                          readOnly:
                            type: boolean
                          recursiveReadOnly:
                            type: string
                          subPath:
                            type: string
                          subPathExpr:
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    workingDir:
                      description: WorkingDir is as for a container.
                      type: string
                  required:
                  - image
                  - name
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              set:
                additionalProperties:
                  type: string
                description: |-
                  Set gives a setting under git, budget, defaults, workspace or parallelism the value of a CEL
                  expression over inputs and run, as in git.revision: inputs.ref.
                maxProperties: 64
                type: object
              steps:
                description: Steps run in this order unless they say otherwise in
                  needs.
                items:
                  description: 'Step is one piece of work: a script, a command, a
                    question to a person, or a group of steps.'
                  properties:
                    allowFailure:
                      description: |-
                        AllowFailure goes on when the step's attempts are used up: its input files pass through and
                        its dependants run.
                      type: boolean
                    args:
                      description: |-
                        Args follow command. Without command they are given to the image's own entrypoint, and [] runs
                        the image's default command. Nothing in them is expanded.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    ask:
                      description: Ask pauses until a person answers.
                      properties:
                        approvers:
                          description: Approvers are the only people whose answers
                            count. By default, anyone who can change the run may answer.
                          properties:
                            count:
                              description: |-
                                Count is how many of them must make the same choice. One is enough for a choice that sends the
                                work back. The default is 1.
                              format: int32
                              maximum: 16
                              minimum: 1
                              type: integer
                            groups:
                              description: Groups holds groups, any member of which
                                may answer.
                              items:
                                maxLength: 256
                                minLength: 1
                                type: string
                              maxItems: 16
                              type: array
                              x-kubernetes-list-type: set
                            users:
                              description: Users holds user names, as "kubectl auth
                                whoami" prints them.
                              items:
                                maxLength: 256
                                minLength: 1
                                type: string
                              maxItems: 64
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        choices:
                          description: Choices lists the possible replies. Without
                            it the reply is free text.
                          items:
                            maxLength: 256
                            minLength: 1
                            type: string
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        fix:
                          additionalProperties:
                            type: string
                          description: |-
                            Fix maps choices to earlier steps. Such a choice sends the work back to that step, with the
                            resume's note as its finding, and the question is then put again.
                          maxProperties: 16
                          type: object
                        question:
                          description: Question is shown in the pause.
                          maxLength: 2048
                          minLength: 1
                          type: string
                        timeout:
                          description: |-
                            Timeout is how long the question stands. Expiry fails the step; with allowFailure the run
                            goes on with the output expired set to true. The default is no limit.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                          type: string
                      required:
                      - question
                      type: object
                    budget:
                      additionalProperties:
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      description: |-
                        Budget holds the step's own limits by meter, written as in spec.budget. They count all attempts
                        and fix rounds, and each item by itself. At a limit the command is stopped, its files are kept,
                        and the step pauses. The default is no limit.
                      maxProperties: 32
                      type: object
                    caches:
                      description: Caches are folders that only make the step faster,
                        kept from run to run in the namespace. The default is none.
                      items:
                        description: |-
                          Cache is a folder that only makes a step faster. It is restored before the command and saved after a success,
                          and is part of no key and no result.
                        properties:
                          keyFiles:
                            description: |-
                              KeyFiles holds gitignore patterns for the files that decide what belongs in the folder. The newest entry
                              that was saved with the same such files is restored, else the newest of this name. The default is none.
                            items:
                              maxLength: 1024
                              minLength: 1
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          name:
                            description: Name identifies the cache among all runs
                              of the namespace.
                            maxLength: 63
                            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
                            type: string
                          path:
                            description: |-
                              Path is the folder: relative to the workspace, under $HOME as in ~/.npm, or absolute. It must be
                              absent or empty when the step begins.
                            maxLength: 1024
                            minLength: 1
                            type: string
                        required:
                        - name
                        - path
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    check:
                      description: |-
                        Check makes the step judge the files. Its changes to them are discarded, and a non-zero exit
                        is a refusal that no resume gets past. {} is a check that nothing fixes.
                      properties:
                        coverage:
                          description: Coverage makes a pass list every changed path
                            in the output "coverage", one to a line.
                          type: boolean
                        fix:
                          description: |-
                            Fix names earlier steps that may mend what the check finds: the first, unless a finding names
                            another. By default a refusal pauses the run.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        paths:
                          description: |-
                            Paths holds gitignore patterns for the files that a pass is about. When they change, the check
                            runs again before an effect and at the end. The default is the step's files, or without those
                            all but .git and what git ignores.
                          items:
                            maxLength: 1024
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        rounds:
                          description: Rounds is how often work is sent back before
                            the run pauses. The default is 3.
                          format: int32
                          maximum: 100
                          minimum: 0
                          type: integer
                      type: object
                    command:
                      description: Command is a program and its arguments. It needs
                        no shell, and nothing in it is expanded.
                      items:
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    confirm:
                      description: 'Confirm is a script that prints yes or no: did
                        this effect happen?'
                      type: string
                    defaults:
                      description: Defaults holds settings for the steps of a group,
                        like spec.defaults. They win over those of a template.
                      x-kubernetes-preserve-unknown-fields: true
                    effect:
                      description: |-
                        Effect marks a step that changes the outside world. Once started, it runs again only if
                        confirm denies that it happened or a resume lists it in repeat.
                      type: boolean
                    entrypoint:
                      description: |-
                        Entrypoint set to Wrap passes run or command through the image's entrypoint, for an image that
                        sets up its environment there. The default is Ignore.
                      enum:
                      - Ignore
                      - Wrap
                      type: string
                    env:
                      description: Env is as for a container, but a value arrives
                        byte for byte unless expandEnv is set.
                      items:
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                properties:
                                  key:
                                    type: string
                                  optional:
                                    default: false
                                    type: boolean
                                  path:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    envFrom:
                      description: EnvFrom is as for a container.
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                default: ""
                                type: string
                              optional:
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    expandEnv:
                      description: |-
                        ExpandEnv replaces $(NAME) in the values of env with that variable, and $$ with $, as in a
                        pod. The default is false.
                      type: boolean
                    files:
                      description: |-
                        Files holds gitignore patterns for all the files that the step is given; [] is none. The others pass it
                        by untouched, and so does .git unless a pattern names it. By default it is given every file.
                      items:
                        maxLength: 1024
                        minLength: 1
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    forEach:
                      description: ForEach runs the step once for each item of a list.
                      properties:
                        items:
                          description: Items is a list, or a CEL expression that gives
                            one, of up to 50,000 items.
                          x-kubernetes-preserve-unknown-fields: true
                        key:
                          description: |-
                            Key is a CEL expression over item that names it. The default is the item itself, or a digest
                            if it is a list, an object or long text. Keys must differ.
                          type: string
                        matrix:
                          additionalProperties:
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          description: |-
                            Matrix takes the place of items. It maps names to lists, or to CEL expressions that give lists,
                            and makes an item of each combination, such as {os: linux, arch: arm64}. The name exclude holds
                            the combinations to leave out, in whole or in part.
                          maxProperties: 17
                          type: object
                        maxFailures:
                          description: |-
                            MaxFailures pauses the step as soon as this many items have failed. By default the others
                            run first.
                          format: int32
                          minimum: 1
                          type: integer
                        parallelism:
                          description: Parallelism is the most items that run at once.
                            The default is 100.
                          format: int32
                          minimum: 1
                          type: integer
                        sequential:
                          description: |-
                            Sequential runs one item at a time, each on the files of the one before. The default is false:
                            all items start on the same files.
                          type: boolean
                      type: object
                    image:
                      description: 'Image is the container image. Its entrypoint is
                        used only with args alone or entrypoint: Wrap.'
                      minLength: 1
                      type: string
                    imagePullPolicy:
                      description: ImagePullPolicy is as for a container.
                      enum:
                      - Always
                      - IfNotPresent
                      - Never
                      type: string
                    keepHome:
                      description: |-
                        KeepHome lists files and folders under $HOME, such as .claude, that are saved with the
                        workspace. Later attempts, fix rounds and dependants that list the same path get them. They are
                        no change for checks or git. A step's list replaces that of the defaults. The default is none.
                      items:
                        maxLength: 256
                        minLength: 1
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    locks:
                      description: |-
                        Locks are held while an attempt may be running or an effect is unconfirmed. A group holds them to
                        its end, pauses included. Each item of a fan-out asks for itself.
                      items:
                        description: Lock limits how many steps, groups and runs of
                          a namespace do something at once.
                        properties:
                          key:
                            description: |-
                              Key is a CEL expression, such as inputs.branch. Each of its values is a lock of its own. By default
                              the name alone is the lock.
                            maxLength: 4096
                            type: string
                          limit:
                            description: |-
                              Limit is how many may hold the lock at once. If its holders and waiters disagree, the smallest
                              applies. The default is 1.
                            format: int32
                            maximum: 1000
                            minimum: 1
                            type: integer
                          name:
                            description: Name identifies the lock in the namespace.
                            maxLength: 63
                            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    loop:
                      description: Loop repeats a group on its own files.
                      properties:
                        max:
                          description: Max is how many passes run before the loop
                            pauses with NoProgress. The default is 10.
                          format: int32
                          maximum: 10000
                          minimum: 1
                          type: integer
                        until:
                          description: |-
                            Until is a CEL expression that ends the loop if it is true after a pass. It can read the
                            group's steps, and the outputs of that pass as outputs.NAME.
                          minLength: 1
                          type: string
                      required:
                      - until
                      type: object
                    memoize:
                      description: |-
                        Memoize takes the step's result from an earlier run in which it saw the same, and starts no pod for it. The
                        step then sees nothing that differs from run to run. {} turns it on. By default the step runs in every run.
                      properties:
                        maxAge:
                          description: MaxAge is the age beyond which a result is
                            not taken, and is made anew. The default is no limit.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                          type: string
                        version:
                          description: |-
                            Version is any text, and is part of the key. By it the author vouches for what no key can cover, and changes it
                            when that changes. A step needs one if it has a volume of its own, a service, a field of its pod, or
                            another container whose image has no digest. By default there is none.
                          maxLength: 1024
                          type: string
                      type: object
                    mustChange:
                      description: MustChange holds gitignore patterns. The step fails
                        unless it changes a path that each matches.
                      items:
                        maxLength: 1024
                        minLength: 1
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    name:
                      description: 'Name identifies the step: letters, digits, hyphens
                        and underscores, starting with a letter.'
                      maxLength: 63
                      pattern: ^[A-Za-z][A-Za-z0-9_-]*$
                      type: string
                    needs:
                      description: Needs names the steps that come first. The default
                        is every step above; [] is none.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    outputs:
                      description: Outputs declares files that the step must write
                        in $REPRISE_OUTPUTS. Those of a group have a value instead.
                      items:
                        description: Output is a file that a step must write in $REPRISE_OUTPUTS,
                          or what it prints.
                        properties:
                          choices:
                            description: Choices lists the values that a string, a
                              number or each line may have.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          from:
                            description: |-
                              From set to stdout makes the output all that the command printed on standard output. The
                              default is file.
                            enum:
                            - file
                            - stdout
                            type: string
                          name:
                            description: Name is the name of the file.
                            maxLength: 128
                            pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                            type: string
                          type:
                            description: |-
                              Type says how expressions see the value; lines is a list of the lines that are not empty.
                              The default is string.
                            enum:
                            - string
                            - number
                            - boolean
                            - json
                            - lines
                            type: string
                          value:
                            description: Value is the CEL expression that gives an
                              output of a group. It can read the group's steps.
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 256
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    pauseOn:
                      description: |-
                        PauseOn turns an exit code or a line of the log into a pause. The first rule that matches
                        applies, and a step's own come before the defaults.
                      items:
                        description: |-
                          PauseRule recognises an ending that calls for a pause and not a retry. If it has both match and
                          exitCodes, both must hold.
                        properties:
                          always:
                            description: Always also reads attempts that exit with
                              0.
                            type: boolean
                          exitCodes:
                            description: ExitCodes lists exit codes.
                            items:
                              format: int32
                              maximum: 255
                              minimum: 0
                              type: integer
                            type: array
                            x-kubernetes-list-type: atomic
                          match:
                            description: |-
                              Match is a regular expression (RE2), looked for in the last 4 KiB of the log. A group named
                              until, as in (?P<until>\S+), gives the end of the pause: RFC 3339, seconds since 1970 or a duration.
                            maxLength: 1024
                            type: string
                          maxPauses:
                            description: |-
                              MaxPauses is how many pauses in a row may end by themselves. The step then pauses as StepFailed,
                              with its files kept. The default is 10.
                            format: int32
                            minimum: 1
                            type: integer
                          reason:
                            description: Reason is the reason of the pause. The default
                              is Budget.
                            enum:
                            - Budget
                            - EnvironmentFault
                            - StepFailed
                            type: string
                          wait:
                            description: |-
                              Wait makes a Budget pause end by itself after this long, unless match has found a time. By
                              default it waits for a resume.
                            maxLength: 32
                            pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                            type: string
                        type: object
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                    pod:
                      description: Pod holds the settings of the step's pod.
                      properties:
                        affinity:
                          description: Affinity is as for a pod.
                          properties:
                            nodeAffinity:
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      preference:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchFields:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      weight:
                                        format: int32
                                        type: integer
                                    required:
                                    - preference
                                    - weight
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  properties:
                                    nodeSelectorTerms:
                                      items:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchFields:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                  - nodeSelectorTerms
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                            podAffinity:
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      podAffinityTerm:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          matchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          mismatchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          namespaceSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          namespaces:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          topologyKey:
                                            type: string
                                        required:
                                        - topologyKey
                                        type: object
                                      weight:
                                        format: int32
                                        type: integer
                                    required:
                                    - podAffinityTerm
                                    - weight
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      labelSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      matchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      mismatchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      namespaceSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      namespaces:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      topologyKey:
                                        type: string
                                    required:
                                    - topologyKey
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            podAntiAffinity:
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      podAffinityTerm:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          matchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          mismatchLabelKeys:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          namespaceSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          namespaces:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          topologyKey:
                                            type: string
                                        required:
                                        - topologyKey
                                        type: object
                                      weight:
                                        format: int32
                                        type: integer
                                    required:
                                    - podAffinityTerm
                                    - weight
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  items:
                                    properties:
                                      labelSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      matchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      mismatchLabelKeys:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      namespaceSelector:
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      namespaces:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      topologyKey:
                                        type: string
                                    required:
                                    - topologyKey
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                          type: object
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations are put on the pod.
                          type: object
                        automountServiceAccountToken:
                          description: AutomountServiceAccountToken is as for a pod.
                            The default is true only if serviceAccountName is set.
                          type: boolean
                        dnsConfig:
                          description: DNSConfig is as for a pod.
                          properties:
                            nameservers:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            options:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            searches:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        dnsPolicy:
                          description: DNSPolicy is as for a pod.
                          enum:
                          - ClusterFirst
                          - ClusterFirstWithHostNet
                          - Default
                          - None
                          type: string
                        hostAliases:
                          description: HostAliases is as for a pod.
                          items:
                            properties:
                              hostnames:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              ip:
                                type: string
                            required:
                            - ip
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        imagePullSecrets:
                          description: ImagePullSecrets is as for a pod.
                          items:
                            properties:
                              name:
                                default: ""
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          type: array
                          x-kubernetes-list-type: atomic
                        initContainers:
                          description: |-
                            InitContainers run in turn before the sidecars and the step. One that mounts the volume
                            "workspace" finds the step's files there, and the step gets its changes.
                          items:
                            properties:
                              args:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              env:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      properties:
                                        configMapKeyRef:
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              default: ""
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                          - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        fieldRef:
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                          required:
                                          - fieldPath
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        fileKeyRef:
                                          properties:
                                            key:
                                              type: string
                                            optional:
                                              default: false
                                              type: boolean
                                            path:
                                              type: string
                                            volumeName:
                                              type: string
                                          required:
                                          - key
                                          - path
                                          - volumeName
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        resourceFieldRef:
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              maxItems: 0
                                              maxProperties: 0
                                              minItems: 1
                                              minProperties: 1
                                              not:
                                                enum:
                                                - true
                                                - false
                                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                          required:
                                          - resource
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        secretKeyRef:
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              default: ""
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                          - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                      type: object
                                  required:
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              envFrom:
                                items:
                                  properties:
                                    configMapRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    prefix:
                                      type: string
                                    secretRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              image:
                                type: string
                              imagePullPolicy:
                                type: string
                              lifecycle:
                                properties:
                                  postStart:
                                    properties:
                                      exec:
                                        properties:
                                          command:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      httpGet:
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            items:
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                              required:
                                              - name
                                              - value
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          path:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                          protocol:
                                            type: string
                                          scheme:
                                            type: string
                                        required:
                                        - port
                                        type: object
                                      sleep:
                                        properties:
                                          seconds:
                                            format: int64
                                            type: integer
                                        required:
                                        - seconds
                                        type: object
                                      tcpSocket:
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                        required:
                                        - port
                                        type: object
                                    type: object
                                  preStop:
                                    properties:
                                      exec:
                                        properties:
                                          command:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      httpGet:
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            items:
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                              required:
                                              - name
                                              - value
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          path:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                          protocol:
                                            type: string
                                          scheme:
                                            type: string
                                        required:
                                        - port
                                        type: object
                                      sleep:
                                        properties:
                                          seconds:
                                            format: int64
                                            type: integer
                                        required:
                                        - seconds
                                        type: object
                                      tcpSocket:
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                        required:
                                        - port
                                        type: object
                                    type: object
                                  stopSignal:
                                    type: string
                                type: object
                              livenessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      mode:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                      protocol:
                                        type: string
                                      scheme:
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                    - port
                                    type: object
                                  terminationGracePeriodSeconds:
                                    format: int64
                                    type: integer
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              name:
                                type: string
                              ports:
                                items:
                                  properties:
                                    containerPort:
                                      format: int32
                                      type: integer
                                    hostIP:
                                      type: string
                                    hostPort:
                                      format: int32
                                      type: integer
                                    name:
                                      type: string
                                    protocol:
                                      default: TCP
                                      type: string
                                  required:
                                  - containerPort
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - containerPort
                                - protocol
                                x-kubernetes-list-type: map
                              readinessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      mode:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                      protocol:
                                        type: string
                                      scheme:
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                    - port
                                    type: object
                                  terminationGracePeriodSeconds:
                                    format: int64
                                    type: integer
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              resizePolicy:
                                items:
                                  properties:
                                    resourceName:
                                      type: string
                                    restartPolicy:
                                      type: string
                                  required:
                                  - resourceName
                                  - restartPolicy
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              resources:
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      required:
                                      - name
                                      type: object
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - name
                                    x-kubernetes-list-type: map
                                  limits:
                                    additionalProperties:
                                      maxItems: 0
                                      maxProperties: 0
                                      minItems: 1
                                      minProperties: 1
                                      not:
                                        enum:
                                        - true
                                        - false
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      maxItems: 0
                                      maxProperties: 0
                                      minItems: 1
                                      minProperties: 1
                                      not:
                                        enum:
                                        - true
                                        - false
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                type: object
                              restartPolicy:
                                type: string
                              restartPolicyRules:
                                items:
                                  properties:
                                    action:
                                      type: string
                                    exitCodes:
                                      properties:
                                        operator:
                                          type: string
                                        values:
                                          items:
                                            format: int32
                                            type: integer
                                          type: array
                                          x-kubernetes-list-type: set
                                      required:
                                      - operator
                                      type: object
                                  required:
                                  - action
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              securityContext:
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seLinuxOptions:
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                    type: object
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  windowsOptions:
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                                    type: object
                                type: object
                              startupProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      mode:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                      protocol:
                                        type: string
                                      scheme:
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                    - port
                                    type: object
                                  terminationGracePeriodSeconds:
                                    format: int64
                                    type: integer
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              stdin:
                                type: boolean
                              stdinOnce:
                                type: boolean
                              terminationMessagePath:
                                type: string
                              terminationMessagePolicy:
                                type: string
                              tty:
                                type: boolean
                              volumeDevices:
                                items:
                                  properties:
                                    devicePath:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - devicePath
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - devicePath
                                x-kubernetes-list-type: map
                              volumeMounts:
                                items:
                                  properties:
                                    bindMountOptions:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                                  required:
                                  - mountPath
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - mountPath
                                x-kubernetes-list-type: map
                              workingDir:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels are put on the pod.
                          type: object
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: NodeSelector is as for a pod.
                          type: object
                        priorityClassName:
                          description: PriorityClassName is as for a pod.
                          type: string
                        resourceClaims:
                          description: ResourceClaims is as for a pod. A step uses
                            one by naming it in resources.claims.
                          items:
                            properties:
                              name:
                                type: string
                              resourceClaimName:
                                type: string
                              resourceClaimTemplateName:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        reuse:
                          description: Reuse lets a later step run in this pod when
                            it could not tell. The default is true.
                          type: boolean
                        runtimeClassName:
                          description: RuntimeClassName is as for a pod.
                          type: string
                        schedulerName:
                          description: SchedulerName is as for a pod.
                          type: string
                        securityContext:
                          description: SecurityContext is as for a pod.
                          properties:
                            appArmorProfile:
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                              required:
                              - type
                              type: object
                            fsGroup:
                              format: int64
                              type: integer
                            fsGroupChangePolicy:
                              type: string
                            runAsGroup:
                              format: int64
                              type: integer
                            runAsNonRoot:
                              type: boolean
                            runAsUser:
                              format: int64
                              type: integer
                            seLinuxChangePolicy:
                              type: string
                            seLinuxOptions:
                              properties:
                                level:
                                  type: string
                                role:
                                  type: string
                                type:
                                  type: string
                                user:
                                  type: string
                              type: object
                            seccompProfile:
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                              required:
                              - type
                              type: object
                            supplementalGroups:
                              items:
                                format: int64
                                type: integer
                              type: array
                              x-kubernetes-list-type: atomic
                            supplementalGroupsPolicy:
                              type: string
                            sysctls:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            windowsOptions:
                              properties:
                                gmsaCredentialSpec:
                                  type: string
                                gmsaCredentialSpecName:
                                  type: string
                                hostProcess:
                                  type: boolean
                                runAsUserName:
                                  type: string
                              type: object
                          type: object
                        serviceAccountName:
                          description: ServiceAccountName gives the step that account's
                            API token. By default it has none.
                          type: string
                        sidecars:
                          description: |-
                            Sidecars are containers that are ready before the step begins and end with it. One that mounts
                            the volume "workspace" starts with the step's files there.
                          items:
                            properties:
                              args:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              env:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      properties:
                                        configMapKeyRef:
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              default: ""
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                          - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        fieldRef:
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                          required:
                                          - fieldPath
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        fileKeyRef:
                                          properties:
                                            key:
                                              type: string
                                            optional:
                                              default: false
                                              type: boolean
                                            path:
                                              type: string
                                            volumeName:
                                              type: string
                                          required:
                                          - key
                                          - path
                                          - volumeName
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        resourceFieldRef:
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              maxItems: 0
                                              maxProperties: 0
                                              minItems: 1
                                              minProperties: 1
                                              not:
                                                enum:
                                                - true
                                                - false
                                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                          required:
                                          - resource
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        secretKeyRef:
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              default: ""
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                          - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                      type: object
                                  required:
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              envFrom:
                                items:
                                  properties:
                                    configMapRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    prefix:
                                      type: string
                                    secretRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              image:
                                type: string
                              imagePullPolicy:
                                type: string
                              lifecycle:
                                properties:
                                  postStart:
                                    properties:
                                      exec:
                                        properties:
                                          command:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      httpGet:
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            items:
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                              required:
                                              - name
                                              - value
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          path:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                          protocol:
                                            type: string
                                          scheme:
                                            type: string
                                        required:
                                        - port
                                        type: object
                                      sleep:
                                        properties:
                                          seconds:
                                            format: int64
                                            type: integer
                                        required:
                                        - seconds
                                        type: object
                                      tcpSocket:
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                        required:
                                        - port
                                        type: object
                                    type: object
                                  preStop:
                                    properties:
                                      exec:
                                        properties:
                                          command:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      httpGet:
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            items:
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                              required:
                                              - name
                                              - value
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          path:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                          protocol:
                                            type: string
                                          scheme:
                                            type: string
                                        required:
                                        - port
                                        type: object
                                      sleep:
                                        properties:
                                          seconds:
                                            format: int64
                                            type: integer
                                        required:
                                        - seconds
                                        type: object
                                      tcpSocket:
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            x-kubernetes-int-or-string: true
                                        required:
                                        - port
                                        type: object
                                    type: object
                                  stopSignal:
                                    type: string
                                type: object
                              livenessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      mode:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                      protocol:
                                        type: string
                                      scheme:
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                    - port
                                    type: object
                                  terminationGracePeriodSeconds:
                                    format: int64
                                    type: integer
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              name:
                                type: string
                              ports:
                                items:
                                  properties:
                                    containerPort:
                                      format: int32
                                      type: integer
                                    hostIP:
                                      type: string
                                    hostPort:
                                      format: int32
                                      type: integer
                                    name:
                                      type: string
                                    protocol:
                                      default: TCP
                                      type: string
                                  required:
                                  - containerPort
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - containerPort
                                - protocol
                                x-kubernetes-list-type: map
                              readinessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      mode:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                      protocol:
                                        type: string
                                      scheme:
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                    - port
                                    type: object
                                  terminationGracePeriodSeconds:
                                    format: int64
                                    type: integer
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              resizePolicy:
                                items:
                                  properties:
                                    resourceName:
                                      type: string
                                    restartPolicy:
                                      type: string
                                  required:
                                  - resourceName
                                  - restartPolicy
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              resources:
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      required:
                                      - name
                                      type: object
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - name
                                    x-kubernetes-list-type: map
                                  limits:
                                    additionalProperties:
                                      maxItems: 0
                                      maxProperties: 0
                                      minItems: 1
                                      minProperties: 1
                                      not:
                                        enum:
                                        - true
                                        - false
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      maxItems: 0
                                      maxProperties: 0
                                      minItems: 1
                                      minProperties: 1
                                      not:
                                        enum:
                                        - true
                                        - false
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                type: object
                              restartPolicy:
                                type: string
                              restartPolicyRules:
                                items:
                                  properties:
                                    action:
                                      type: string
                                    exitCodes:
                                      properties:
                                        operator:
                                          type: string
                                        values:
                                          items:
                                            format: int32
                                            type: integer
                                          type: array
                                          x-kubernetes-list-type: set
                                      required:
                                      - operator
                                      type: object
                                  required:
                                  - action
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              securityContext:
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seLinuxOptions:
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                    type: object
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  windowsOptions:
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                                    type: object
                                type: object
                              startupProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      mode:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                      protocol:
                                        type: string
                                      scheme:
                                        type: string
                                    required:
                                    - port
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                    - port
                                    type: object
                                  terminationGracePeriodSeconds:
                                    format: int64
                                    type: integer
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              stdin:
                                type: boolean
                              stdinOnce:
                                type: boolean
                              terminationMessagePath:
                                type: string
                              terminationMessagePolicy:
                                type: string
                              tty:
                                type: boolean
                              volumeDevices:
                                items:
                                  properties:
                                    devicePath:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - devicePath
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - devicePath
                                x-kubernetes-list-type: map
                              volumeMounts:
                                items:
                                  properties:
                                    bindMountOptions:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                                  required:
                                  - mountPath
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - mountPath
                                x-kubernetes-list-type: map
                              workingDir:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        startAhead:
                          description: StartAhead lets a pod that holds little start
                            up to 30 seconds before its step is ready. The default
                            is true.
                          type: boolean
                        startDeadline:
                          description: |-
                            StartDeadline is how long a scheduled pod may be unable to start before the run pauses. The
                            default is 5m.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                          type: string
                        terminationGracePeriodSeconds:
                          description: |-
                            TerminationGracePeriodSeconds is the time that a stopped step has to end and have its files
                            saved. The default is 30.
                          format: int64
                          maximum: 86400
                          minimum: 1
                          type: integer
                        tolerations:
                          description: Tolerations is as for a pod.
                          items:
                            properties:
                              effect:
                                type: string
                              key:
                                type: string
                              operator:
                                type: string
                              tolerationSeconds:
                                format: int64
                                type: integer
                              value:
                                type: string
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        topologySpreadConstraints:
                          description: TopologySpreadConstraints is as for a pod.
                          items:
                            properties:
                              labelSelector:
                                properties:
                                  matchExpressions:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                        values:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    type: object
                                type: object
                                x-kubernetes-map-type: atomic
                              matchLabelKeys:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              maxSkew:
                                format: int32
                                type: integer
                              minDomains:
                                format: int32
                                type: integer
                              nodeAffinityPolicy:
                                type: string
                              nodeTaintsPolicy:
                                type: string
                              topologyKey:
                                type: string
                              whenUnsatisfiable:
                                type: string
                            required:
                            - maxSkew
                            - topologyKey
                            - whenUnsatisfiable
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        volumes:
                          description: Volumes is as for a pod.
                          items:
                            properties:
                              awsElasticBlockStore:
                                properties:
                                  fsType:
                                    type: string
                                  partition:
                                    format: int32
                                    type: integer
                                  readOnly:
                                    type: boolean
                                  volumeID:
                                    type: string
                                required:
                                - volumeID
                                type: object
                              azureDisk:
                                properties:
                                  cachingMode:
                                    type: string
                                  diskName:
                                    type: string
                                  diskURI:
                                    type: string
                                  fsType:
                                    default: ext4
                                    type: string
                                  kind:
                                    type: string
                                  readOnly:
                                    default: false
                                    type: boolean
                                required:
                                - diskName
                                - diskURI
                                type: object
                              azureFile:
                                properties:
                                  readOnly:
                                    type: boolean
                                  secretName:
                                    type: string
                                  shareName:
                                    type: string
                                required:
                                - secretName
                                - shareName
                                type: object
                              cephfs:
                                properties:
                                  monitors:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  path:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretFile:
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  user:
                                    type: string
                                required:
                                - monitors
                                type: object
                              cinder:
                                properties:
                                  fsType:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  volumeID:
                                    type: string
                                required:
                                - volumeID
                                type: object
                              configMap:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  defaultUser:
                                    format: int64
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    default: ""
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              csi:
                                properties:
                                  driver:
                                    type: string
                                  fsType:
                                    type: string
                                  nodePublishSecretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  readOnly:
                                    type: boolean
                                  volumeAttributes:
                                    additionalProperties:
                                      type: string
                                    type: object
                                required:
                                - driver
                                type: object
                              downwardAPI:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  defaultUser:
                                    format: int64
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        fieldRef:
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                          required:
                                          - fieldPath
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                        resourceFieldRef:
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              maxItems: 0
                                              maxProperties: 0
                                              minItems: 1
                                              minProperties: 1
                                              not:
                                                enum:
                                                - true
                                                - false
                                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                          required:
                                          - resource
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              emptyDir:
                                properties:
                                  medium:
                                    type: string
                                  mode:
                                    format: int32
                                    type: integer
                                  sizeLimit:
                                    maxItems: 0
                                    maxProperties: 0
                                    minItems: 1
                                    minProperties: 1
                                    not:
                                      enum:
                                      - true
                                      - false
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                              ephemeral:
                                properties:
                                  volumeClaimTemplate:
                                    properties:
                                      metadata:
                                        type: object
                                      spec:
                                        properties:
                                          accessModes:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          dataSource:
                                            properties:
                                              apiGroup:
                                                type: string
                                              kind:
                                                type: string
                                              name:
                                                type: string
                                            required:
                                            - kind
                                            - name
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          dataSourceRef:
                                            properties:
                                              apiGroup:
                                                type: string
                                              kind:
                                                type: string
                                              name:
                                                type: string
                                              namespace:
                                                type: string
                                            required:
                                            - kind
                                            - name
                                            type: object
                                          resources:
                                            properties:
                                              limits:
                                                additionalProperties:
                                                  maxItems: 0
                                                  maxProperties: 0
                                                  minItems: 1
                                                  minProperties: 1
                                                  not:
                                                    enum:
                                                    - true
                                                    - false
                                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                type: object
                                              requests:
                                                additionalProperties:
                                                  maxItems: 0
                                                  maxProperties: 0
                                                  minItems: 1
                                                  minProperties: 1
                                                  not:
                                                    enum:
                                                    - true
                                                    - false
                                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                type: object
                                            type: object
                                          selector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          storageClassName:
                                            type: string
                                          volumeAttributesClassName:
                                            type: string
                                          volumeMode:
                                            type: string
                                          volumeName:
                                            type: string
                                        type: object
                                    required:
                                    - spec
                                    type: object
                                type: object
                              fc:
                                properties:
                                  fsType:
                                    type: string
                                  lun:
                                    format: int32
                                    type: integer
                                  readOnly:
                                    type: boolean
                                  targetWWNs:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  wwids:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              flexVolume:
                                properties:
                                  driver:
                                    type: string
                                  fsType:
                                    type: string
                                  options:
                                    additionalProperties:
                                      type: string
                                    type: object
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                required:
                                - driver
                                type: object
                              flocker:
                                properties:
                                  datasetName:
                                    type: string
                                  datasetUUID:
                                    type: string
                                type: object
                              gcePersistentDisk:
                                properties:
                                  fsType:
                                    type: string
                                  partition:
                                    format: int32
                                    type: integer
                                  pdName:
                                    type: string
                                  readOnly:
                                    type: boolean
                                required:
                                - pdName
                                type: object
                              gitRepo:
                                properties:
                                  directory:
                                    type: string
                                  repository:
                                    type: string
                                  revision:
                                    type: string
                                required:
                                - repository
                                type: object
                              glusterfs:
                                properties:
                                  endpoints:
                                    type: string
                                  path:
                                    type: string
                                  readOnly:
                                    type: boolean
                                required:
                                - endpoints
                                - path
                                type: object
                              hostPath:
                                properties:
                                  path:
                                    type: string
                                  type:
                                    type: string
                                required:
                                - path
                                type: object
                              image:
                                properties:
                                  pullPolicy:
                                    type: string
                                  reference:
                                    type: string
                                type: object
                              iscsi:
                                properties:
                                  chapAuthDiscovery:
                                    type: boolean
                                  chapAuthSession:
                                    type: boolean
                                  fsType:
                                    type: string
                                  initiatorName:
                                    type: string
                                  iqn:
                                    type: string
                                  iscsiInterface:
                                    default: default
                                    type: string
                                  lun:
                                    format: int32
                                    type: integer
                                  portals:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  targetPortal:
                                    type: string
                                required:
                                - iqn
                                - lun
                                - targetPortal
                                type: object
                              name:
                                type: string
                              nfs:
                                properties:
                                  path:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  server:
                                    type: string
                                required:
                                - path
                                - server
                                type: object
                              persistentVolumeClaim:
                                properties:
                                  claimName:
                                    type: string
                                  readOnly:
                                    type: boolean
                                required:
                                - claimName
                                type: object
                              photonPersistentDisk:
                                properties:
                                  fsType:
                                    type: string
                                  pdID:
                                    type: string
                                required:
                                - pdID
                                type: object
                              portworxVolume:
                                properties:
                                  fsType:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  volumeID:
                                    type: string
                                required:
                                - volumeID
                                type: object
                              projected:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  defaultUser:
                                    format: int64
                                    type: integer
                                  sources:
                                    items:
                                      properties:
                                        clusterTrustBundle:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                            path:
                                              type: string
                                            signerName:
                                              type: string
                                            user:
                                              format: int64
                                              type: integer
                                          required:
                                          - path
                                          type: object
                                        configMap:
                                          properties:
                                            items:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                  user:
                                                    format: int64
                                                    type: integer
                                                required:
                                                - key
                                                - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            name:
                                              default: ""
                                              type: string
                                            optional:
                                              type: boolean
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        downwardAPI:
                                          properties:
                                            items:
                                              items:
                                                properties:
                                                  fieldRef:
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                    required:
                                                    - fieldPath
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                  resourceFieldRef:
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        maxItems: 0
                                                        maxProperties: 0
                                                        minItems: 1
                                                        minProperties: 1
                                                        not:
                                                          enum:
                                                          - true
                                                          - false
                                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      resource:
                                                        type: string
                                                    required:
                                                    - resource
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                  user:
                                                    format: int64
                                                    type: integer
                                                required:
                                                - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                        podCertificate:
                                          properties:
                                            certificateChainPath:
                                              type: string
                                            credentialBundlePath:
                                              type: string
                                            keyPath:
                                              type: string
                                            keyType:
                                              type: string
                                            maxExpirationSeconds:
                                              format: int32
                                              type: integer
                                            signerName:
                                              type: string
                                            user:
                                              format: int64
                                              type: integer
                                            userAnnotations:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          required:
                                          - keyType
                                          - signerName
                                          type: object
                                        secret:
                                          properties:
                                            items:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                  user:
                                                    format: int64
                                                    type: integer
                                                required:
                                                - key
                                                - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            name:
                                              default: ""
                                              type: string
                                            optional:
                                              type: boolean
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        serviceAccountToken:
                                          properties:
                                            audience:
                                              type: string
                                            expirationSeconds:
                                              format: int64
                                              type: integer
                                            path:
                                              type: string
                                            user:
                                              format: int64
                                              type: integer
                                          required:
                                          - path
                                          type: object
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              quobyte:
                                properties:
                                  group:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  registry:
                                    type: string
                                  tenant:
                                    type: string
                                  user:
                                    type: string
                                  volume:
                                    type: string
                                required:
                                - registry
                                - volume
                                type: object
                              rbd:
                                properties:
                                  fsType:
                                    type: string
                                  image:
                                    type: string
                                  keyring:
                                    default: /etc/ceph/keyring
                                    type: string
                                  monitors:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  pool:
                                    default: rbd
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  user:
                                    default: admin
                                    type: string
                                required:
                                - image
                                - monitors
                                type: object
                              scaleIO:
                                properties:
                                  fsType:
                                    default: xfs
                                    type: string
                                  gateway:
                                    type: string
                                  protectionDomain:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  sslEnabled:
                                    type: boolean
                                  storageMode:
                                    default: ThinProvisioned
                                    type: string
                                  storagePool:
                                    type: string
                                  system:
                                    type: string
                                  volumeName:
                                    type: string
                                required:
                                - gateway
                                - secretRef
                                - system
                                type: object
                              secret:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  defaultUser:
                                    format: int64
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  optional:
                                    type: boolean
                                  secretName:
                                    type: string
                                type: object
                              storageos:
                                properties:
                                  fsType:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  volumeName:
                                    type: string
                                  volumeNamespace:
                                    type: string
                                type: object
                              vsphereVolume:
                                properties:
                                  fsType:
                                    type: string
                                  storagePolicyID:
                                    type: string
                                  storagePolicyName:
                                    type: string
                                  volumePath:
                                    type: string
                                required:
                                - volumePath
                                type: object
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        workspace:
                          description: Workspace chooses the volume that holds the
                            workspace. The default is the node's ephemeral storage.
                          properties:
                            emptyDir:
                              description: 'EmptyDir keeps the files on the node''s
                                disk, or with medium: Memory in memory. It is the
                                default.'
                              properties:
                                medium:
                                  type: string
                                mode:
                                  format: int32
                                  type: integer
                                sizeLimit:
                                  maxItems: 0
                                  maxProperties: 0
                                  minItems: 1
                                  minProperties: 1
                                  not:
                                    enum:
                                    - true
                                    - false
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                            ephemeral:
                              description: |-
                                Ephemeral gives each pod a PersistentVolumeClaim that is deleted with it. {} is a ReadWriteOnce
                                claim of the default storage class.
                              properties:
                                volumeClaimTemplate:
                                  properties:
                                    metadata:
                                      type: object
                                    spec:
                                      properties:
                                        accessModes:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        dataSource:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        dataSourceRef:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                        resources:
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                minItems: 1
                                                minProperties: 1
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                minItems: 1
                                                minProperties: 1
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                          type: object
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        storageClassName:
                                          type: string
                                        volumeAttributesClassName:
                                          type: string
                                        volumeMode:
                                          type: string
                                        volumeName:
                                          type: string
                                      type: object
                                  required:
                                  - spec
                                  type: object
                              type: object
                            size:
                              description: |-
                                Size is the room on the volume. A step that needs more fails. By default an emptyDir has no
                                limit of its own.
                              maxItems: 0
                              maxProperties: 0
                              minItems: 1
                              minProperties: 1
                              not:
                                enum:
                                - true
                                - false
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    reports:
                      description: |-
                        Reports holds gitignore patterns for the JUnit XML files that the command writes. The web page and the plugin's
                        status then name its failed tests. The exit code alone decides whether the step fails.
                      items:
                        maxLength: 1024
                        minLength: 1
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    requires:
                      description: Requires names programs that the image must have.
                        They are looked for before any step runs.
                      items:
                        minLength: 1
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    resources:
                      description: Resources is as for a container. Changing it invalidates
                        nothing.
                      properties:
                        claims:
                          items:
                            properties:
                              name:
                                type: string
                              request:
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                        requests:
                          additionalProperties:
                            maxItems: 0
                            maxProperties: 0
                            minItems: 1
                            minProperties: 1
                            not:
                              enum:
                              - true
                              - false
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    retry:
                      description: Retry starts further attempts without a resume.
                        The default is one attempt.
                      properties:
                        attempts:
                          description: |-
                            Attempts is how many attempts may fail, the first included, before the run pauses. The
                            default is 1.
                          format: int32
                          maximum: 1000
                          minimum: 1
                          type: integer
                        backoff:
                          description: |-
                            Backoff is the wait after the first failure. It doubles with each one, up to maxBackoff. The
                            default is 1s.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                          type: string
                        exitCodes:
                          description: ExitCodes retries only failures with one of
                            these codes. By default every failure is retried.
                          items:
                            format: int32
                            maximum: 255
                            minimum: 1
                            type: integer
                          type: array
                          x-kubernetes-list-type: atomic
                        interruptions:
                          description: |-
                            Interruptions is how often the step restarts after its pod was evicted, preempted or
                            deleted. These use no attempt. The default is 3.
                          format: int32
                          maximum: 1000
                          minimum: 0
                          type: integer
                        keepFiles:
                          description: |-
                            KeepFiles set to true continues from the last save after an interruption or a failure, and false
                            after neither. By default a step with keepHome or saveEvery continues after an interruption, and
                            any other step starts again from its input files.
                          type: boolean
                        maxBackoff:
                          description: MaxBackoff is the longest wait. The default
                            is 5m, or backoff if that is longer.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                          type: string
                        maxMemory:
                          description: |-
                            MaxMemory restarts a step that ran out of memory with twice as much, up to this. Those restarts
                            use no attempt. The step needs a memory limit or request. By default memory is never raised.
                          maxItems: 0
                          maxProperties: 0
                          minItems: 1
                          minProperties: 1
                          not:
                            enum:
                            - true
                            - false
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    run:
                      description: |-
                        Run is a script. It uses its own #! line, else bash if the image has it, else sh. A shell
                        stops at the first error.
                      minLength: 1
                      type: string
                    saveEvery:
                      description: |-
                        SaveEvery saves the workspace and keepHome at this interval while the command runs. The default
                        is 5m with keepHome or retry.keepFiles, and otherwise never, which 0s also means.
                      maxLength: 32
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                      type: string
                    securityContext:
                      description: SecurityContext is as for a container.
                      properties:
                        allowPrivilegeEscalation:
                          type: boolean
                        appArmorProfile:
                          properties:
                            localhostProfile:
                              type: string
                            type:
                              type: string
                          required:
                          - type
                          type: object
                        capabilities:
                          properties:
                            add:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            drop:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        privileged:
                          type: boolean
                        procMount:
                          type: string
                        readOnlyRootFilesystem:
                          type: boolean
                        runAsGroup:
                          format: int64
                          type: integer
                        runAsNonRoot:
                          type: boolean
                        runAsUser:
                          format: int64
                          type: integer
                        seLinuxOptions:
                          properties:
                            level:
                              type: string
                            role:
                              type: string
                            type:
                              type: string
                            user:
                              type: string
                          type: object
                        seccompProfile:
                          properties:
                            localhostProfile:
                              type: string
                            type:
                              type: string
                          required:
                          - type
                          type: object
                        windowsOptions:
                          properties:
                            gmsaCredentialSpec:
                              type: string
                            gmsaCredentialSpecName:
                              type: string
                            hostProcess:
                              type: boolean
                            runAsUserName:
                              type: string
                          type: object
                      type: object
                    services:
                      description: |-
                        Services are containers that are ready before the steps of a group, and last until it ends or pauses.
                        Each item of the group has its own.
                      items:
                        description: |-
                          Service is a container that is ready before the steps of a run or a group, and lasts until they end or
                          pause. It has a pod of its own, with the settings in defaults.pod.
                        properties:
                          args:
                            description: Args is as for a container.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          command:
                            description: Command is as for a container. The default
                              is the image's entrypoint.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          env:
                            description: Env is as for a container. The variables
                              in defaults are not added.
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                valueFrom:
                                  properties:
                                    configMapKeyRef:
                                      properties:
                                        key:
                                          type: string
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    fieldRef:
                                      properties:
                                        apiVersion:
                                          type: string
                                        fieldPath:
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    fileKeyRef:
                                      properties:
                                        key:
                                          type: string
                                        optional:
                                          default: false
                                          type: boolean
                                        path:
                                          type: string
                                        volumeName:
                                          type: string
                                      required:
                                      - key
                                      - path
                                      - volumeName
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    resourceFieldRef:
                                      properties:
                                        containerName:
                                          type: string
                                        divisor:
                                          maxItems: 0
                                          maxProperties: 0
                                          minItems: 1
                                          minProperties: 1
                                          not:
                                            enum:
                                            - true
                                            - false
                                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        resource:
                                          type: string
                                      required:
                                      - resource
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    secretKeyRef:
                                      properties:
                                        key:
                                          type: string
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          envFrom:
                            description: EnvFrom is as for a container.
                            items:
                              properties:
                                configMapRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                  x-kubernetes-map-type: atomic
                                prefix:
                                  type: string
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          image:
                            description: Image is the container image.
                            minLength: 1
                            type: string
                          imagePullPolicy:
                            description: ImagePullPolicy is as for a container.
                            enum:
                            - Always
                            - IfNotPresent
                            - Never
                            type: string
                          name:
                            description: Name identifies the service. A step gets
                              its address with services.NAME.host in with.
                            maxLength: 63
                            pattern: ^[A-Za-z][A-Za-z0-9_-]*$
                            type: string
                          ports:
                            description: Ports is as for a container.
                            items:
                              properties:
                                containerPort:
                                  format: int32
                                  type: integer
                                hostIP:
                                  type: string
                                hostPort:
                                  format: int32
                                  type: integer
                                name:
                                  type: string
                                protocol:
                                  default: TCP
                                  type: string
                              required:
                              - containerPort
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          readinessProbe:
                            description: ReadinessProbe says when steps may begin.
                              The default is that the first TCP port takes a connection.
                            properties:
                              exec:
                                properties:
                                  command:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              failureThreshold:
                                format: int32
                                type: integer
                              grpc:
                                properties:
                                  mode:
                                    type: string
                                  port:
                                    format: int32
                                    type: integer
                                  service:
                                    default: ""
                                    type: string
                                required:
                                - port
                                type: object
                              httpGet:
                                properties:
                                  host:
                                    type: string
                                  httpHeaders:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  path:
                                    type: string
                                  port:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                  protocol:
                                    type: string
                                  scheme:
                                    type: string
                                required:
                                - port
                                type: object
                              initialDelaySeconds:
                                format: int32
                                type: integer
                              periodSeconds:
                                format: int32
                                type: integer
                              successThreshold:
                                format: int32
                                type: integer
                              tcpSocket:
                                properties:
                                  host:
                                    type: string
                                  port:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                required:
                                - port
                                type: object
                              terminationGracePeriodSeconds:
                                format: int64
                                type: integer
                              timeoutSeconds:
                                format: int32
                                type: integer
                            type: object
                          resources:
                            description: Resources is as for a container. Those in
                              defaults do not apply.
                            properties:
                              claims:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              limits:
                                additionalProperties:
                                  maxItems: 0
                                  maxProperties: 0
                                  minItems: 1
                                  minProperties: 1
                                  not:
                                    enum:
                                    - true
                                    - false
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type: object
                              requests:
                                additionalProperties:
                                  maxItems: 0
                                  maxProperties: 0
                                  minItems: 1
                                  minProperties: 1
                                  not:
                                    enum:
                                    - true
                                    - false
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type: object
                            type: object
                          securityContext:
                            description: SecurityContext is laid over that in defaults.
                            properties:
                              allowPrivilegeEscalation:
                                type: boolean
                              appArmorProfile:
                                properties:
                                  localhostProfile:
                                    type: string
                                  type:
                                    type: string
                                required:
                                - type
                                type: object
                              capabilities:
                                properties:
                                  add:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  drop:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              privileged:
                                type: boolean
                              procMount:
                                type: string
                              readOnlyRootFilesystem:
                                type: boolean
                              runAsGroup:
                                format: int64
                                type: integer
                              runAsNonRoot:
                                type: boolean
                              runAsUser:
                                format: int64
                                type: integer
                              seLinuxOptions:
                                properties:
                                  level:
                                    type: string
                                  role:
                                    type: string
                                  type:
                                    type: string
                                  user:
                                    type: string
                                type: object
                              seccompProfile:
                                properties:
                                  localhostProfile:
                                    type: string
                                  type:
                                    type: string
                                required:
                                - type
                                type: object
                              windowsOptions:
                                properties:
                                  gmsaCredentialSpec:
                                    type: string
                                  gmsaCredentialSpecName:
                                    type: string
                                  hostProcess:
                                    type: boolean
                                  runAsUserName:
                                    type: string
                                type: object
                            type: object
                          stateless:
                            description: |-
                              Stateless says that no step depends on what an earlier one left in the service, so that it may start
                              again unasked. By default the run pauses when such state is lost.
                            type: boolean
                          volumeMounts:
                            description: VolumeMounts mounts volumes from defaults.pod.volumes.
                            items:
                              properties:
                                bindMountOptions:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                mountPath:
                                  type: string
                                mountPropagation:
                                  type: string
                                name:
                                  type: string
                                readOnly:
                                  type: boolean
                                recursiveReadOnly:
                                  type: string
                                subPath:
                                  type: string
                                subPathExpr:
                                  type: string
                              required:
                              - mountPath
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          workingDir:
                            description: WorkingDir is as for a container.
                            type: string
                        required:
                        - image
                        - name
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    set:
                      additionalProperties:
                        type: string
                      description: |-
                        Set gives a setting the value of a CEL expression, as in resources.limits.memory: item.memory.
                        It can also give mustChange and ask.choices. On a group, the paths start with defaults. It never sets run.
                      maxProperties: 64
                      type: object
                    steps:
                      description: |-
                        Steps makes this step a group. They start on the group's input files, and their merge is its
                        result. Each has the fields of a step, which the manager checks.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 5000
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    timeout:
                      description: Timeout limits each attempt's command. The default
                        is no limit.
                      maxLength: 32
                      pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                      type: string
                    usage:
                      description: |-
                        Usage counts spend from the lines of the log as they are printed. A step's list replaces that
                        of the defaults. By default only "reprise usage" counts.
                      items:
                        description: UsageRule finds what a step has spent in its
                          log.
                        properties:
                          cumulative:
                            description: |-
                              Cumulative says that the number is the attempt's total so far, so that only its growth is
                              added. The default is false.
                            type: boolean
                          match:
                            description: |-
                              Match is a regular expression (RE2), looked for in each line. Its group named amount, or else
                              its first group, is the number to add. Without a group, each match adds 1.
                            maxLength: 1024
                            minLength: 1
                            type: string
                          meter:
                            description: Meter names what is spent, such as usd or
                              tokens.
                            maxLength: 63
                            minLength: 1
                            type: string
                        required:
                        - match
                        - meter
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    uses:
                      description: |-
                        Uses makes this step a group with the steps of a template: one in spec.templates, else a
                        RunTemplate, or with cluster/NAME a ClusterRunTemplate. With gives its parameters.
                      maxLength: 261
                      pattern: ^(cluster/)?[A-Za-z0-9][A-Za-z0-9_.-]*$
                      type: string
                    volumeMounts:
                      description: VolumeMounts mounts volumes from pod.volumes. What
                        they hold is not saved.
                      items:
                        properties:
                          bindMountOptions:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          mountPath:
                            type: string
                          mountPropagation:
                            type: string
                          name:
                            type: string
                          readOnly:
                            type: boolean
                          recursiveReadOnly:
                            type: string
                          subPath:
                            type: string
                          subPathExpr:
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    when:
                      description: |-
                        When is a CEL expression, or true or false. If false the step is skipped: files pass through
                        and its dependants run. The default is true.
                      x-kubernetes-preserve-unknown-fields: true
                    with:
                      additionalProperties:
                        type: string
                      description: |-
                        With maps variable names to CEL expressions over inputs, earlier steps and item. Each value
                        is a file in $REPRISE_INPUTS, and a variable when it fits one. An ask shows them with its question.
                      maxProperties: 256
                      type: object
                    workingDir:
                      description: |-
                        WorkingDir is where the command starts: relative to the workspace, or absolute. It is made if
                        it is missing. The default is the workspace.
                      maxLength: 4096
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: a step needs exactly one of run, command, ask, steps
                      and uses; args go with command, or alone for the image's entrypoint
                    rule: '(has(self.run) ? 1 : 0) + (has(self.command) || has(self.args)
                      ? 1 : 0) + (has(self.ask) ? 1 : 0) + (has(self.steps) ? 1 :
                      0) + (has(self.uses) ? 1 : 0) in (has(self.set) ? [0, 1] : [1])'
                maxItems: 5000
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              stop:
                description: |-
                  Stop holds the paths of steps and groups to stop now, and to hold until they are taken off this
                  list. That uses no attempt.
                items:
                  maxLength: 4096
                  type: string
                maxItems: 1000
                type: array
                x-kubernetes-list-type: set
              supersede:
                description: |-
                  Supersede is a CEL expression over inputs and run, such as 'ci/' + inputs.branch. A newer run in
                  the namespace with the same value cancels this one. By default, and with an empty value, none does.
                maxLength: 4096
                type: string
              suspend:
                description: Suspend holds new starts until it is unset. Running steps
                  go on to their end.
                type: boolean
              suspendReason:
                description: SuspendReason says why suspend or stop holds the run.
                  Its pauses show it.
                maxLength: 1024
                type: string
              suspendUntil:
                description: SuspendUntil is the time from which suspend and stop
                  hold nothing. The default is never.
                format: date-time
                type: string
              template:
                description: |-
                  Template names the RunTemplate to run, or with cluster/NAME a ClusterRunTemplate. Inputs then
                  holds its parameters, and the run may add only defaults, budget, hooks, locks and supersede. The run
                  keeps the template as it first read it, until a resume sets refresh.
                maxLength: 261
                pattern: ^(cluster/)?[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              templates:
                description: |-
                  Templates holds templates for these steps to use. Each has a name, and the fields of a
                  RunTemplate's spec. The manager checks them.
                items:
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              ttlAfterFinished:
                description: |-
                  TTLAfterFinished deletes the run this long after it succeeded or was abandoned. Its
                  checkpoints stay for the retention period. The default is never.
                maxLength: 32
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                type: string
              verify:
                description: |-
                  Verify says how stored data is checked before the run succeeds. Full reads every blob and compares
                  its digest. The default is Sizes, which checks that each is present and has the right size.
                enum:
                - Sizes
                - Full
                type: string
              workspace:
                description: Workspace says which files pass from step to step.
                properties:
                  exclude:
                    description: Exclude holds gitignore patterns. What they match
                      is not saved and reaches no other step.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  sizeLimit:
                    description: |-
                      SizeLimit is the most that a step may leave in the workspace, less what is excluded. The
                      default is 50Gi.
                    maxItems: 0
                    maxProperties: 0
                    minItems: 1
                    minProperties: 1
                    not:
                      enum:
                      - true
                      - false
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]{1,2}(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            type: object
            x-kubernetes-validations:
            - message: a run needs exactly one of steps and template
              rule: has(self.steps) != has(self.template)
            - message: 'a step has no image: set its image, or spec.defaults.image'
              rule: '!has(self.steps) || has(self.set) || (has(self.defaults) && has(self.defaults.image))
                || self.steps.all(s, has(s.image) || has(s.ask) || has(s.steps) ||
                has(s.uses) || has(s.set))'
            - message: parent cannot be added, changed or removed; create another
                run
              rule: 'has(self.parent) ? has(oldSelf.parent) && self.parent == oldSelf.parent
                : !has(oldSelf.parent)'
            - message: dryRun cannot be changed; fork the run, or create another
              rule: (has(self.dryRun) && self.dryRun) == (has(oldSelf.dryRun) && oldSelf.dryRun)
          status:
            default:
              observedGeneration: -1
            description: Status is a view of the run's checkpoints.
            properties:
              anchors:
                description: Anchors holds the last reading of each anchor.
                items:
                  description: AnchorStatus is the last reading of an anchor.
                  properties:
                    drifted:
                      description: Drifted says that the last read failed, or found
                        a change that is not the run's own.
                      type: boolean
                    error:
                      description: Error is why the last read failed, if it did.
                      type: string
                    name:
                      description: Name is the anchor's. That of spec.git is git.
                      type: string
                    read:
                      description: Read is the value that was last read.
                      type: string
                    readAt:
                      description: ReadAt is when that was.
                      format: date-time
                      type: string
                    recorded:
                      description: Recorded is the value that the run's work rests
                        on.
                      type: string
                  required:
                  - name
                  - readAt
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              anchorsReadFor:
                description: AnchorsReadFor is the latest value of spec.readAnchors
                  that the run has acted on.
                type: string
              conditions:
                description: Conditions holds Ready, Reconciling, Paused, Stalled,
                  ResumeAccepted and Purged.
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              currentStep:
                description: CurrentStep is the step that is paused, running or about
                  to start.
                type: string
              debug:
                description: Debug holds the shells that are open, and the others
                  that spec.debug lists.
                items:
                  description: DebugStatus is the state of a debug shell.
                  properties:
                    by:
                      description: By is who asked, as the entry gave it.
                      type: string
                    id:
                      description: ID is that of the entry in spec.debug.
                      type: string
                    joined:
                      description: Joined says that the pod is that of a running attempt.
                      type: boolean
                    kept:
                      description: Kept says that the step will start from the files
                        that the shell left.
                      type: boolean
                    message:
                      description: Message says what the shell has, what its pod waits
                        for, how it ended or why it was rejected.
                      type: string
                    path:
                      description: Path is that of the step or the item.
                      type: string
                    phase:
                      description: Phase is Starting, Open, Closed or Rejected.
                      type: string
                    pod:
                      description: Pod is the pod to enter, while the shell is open.
                      type: string
                  required:
                  - id
                  - path
                  - phase
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              findings:
                description: Findings holds up to 20 of the findings that are open
                  or deferred.
                items:
                  description: Finding is one objection of a check, or of a person
                    who sent work back.
                  properties:
                    check:
                      description: Check is the step, or step[item], that found it.
                      type: string
                    deferrable:
                      description: Deferrable says that a resume may accept it.
                      type: boolean
                    fix:
                      description: Fix is the step that is to mend it.
                      type: string
                    id:
                      description: ID stays the same from round to round. It is what
                        defer names.
                      type: string
                    location:
                      description: Location says where it is, as the check gave it.
                      type: string
                    message:
                      description: Message is the start of what the check said.
                      type: string
                    reports:
                      description: Reports counts the refusals that had it.
                      format: int32
                      type: integer
                    state:
                      description: State is Open or Deferred.
                      type: string
                  required:
                  - check
                  - id
                  - message
                  - reports
                  - state
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              finishedAt:
                description: FinishedAt is when the run succeeded or was abandoned.
                format: date-time
                type: string
              gaps:
                description: Gaps holds up to 20 of the checks whose files have changed
                  since they passed.
                items:
                  description: Gap is a pass that is no longer about the latest files.
                  properties:
                    check:
                      description: Check is the step that passed.
                      type: string
                    pathCount:
                      description: PathCount counts them all.
                      format: int32
                      type: integer
                    paths:
                      description: Paths holds the first few that have changed since.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - check
                  - pathCount
                  - paths
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              head:
                description: Head is the latest checkpoint that this status reflects.
                properties:
                  digest:
                    description: Digest is its digest.
                    type: string
                  sequence:
                    description: Sequence is the number of the checkpoint.
                    format: int64
                    type: integer
                required:
                - digest
                - sequence
                type: object
              hooks:
                description: Hooks tells how the deliveries to each hook stand.
                items:
                  description: HookStatus tells how the deliveries to a hook stand.
                  properties:
                    delivered:
                      description: Delivered counts the events that it has been told
                        of.
                      format: int32
                      type: integer
                    dropped:
                      description: Dropped counts those for which its expressions
                        could not be evaluated. They are not tried again.
                      format: int32
                      type: integer
                    error:
                      description: Error is why the last attempt failed, if it did.
                      type: string
                    failed:
                      description: Failed says that its attempts are used up. The
                        next event or resume brings more.
                      type: boolean
                    name:
                      description: Name is the hook's.
                      type: string
                    pending:
                      description: Pending counts those that wait.
                      format: int32
                      type: integer
                  required:
                  - delivered
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              lineage:
                description: Lineage says which run this one was made from, if any.
                properties:
                  depth:
                    description: Depth counts its ancestors.
                    format: int32
                    type: integer
                  differences:
                    description: Differences holds the first 20 steps and items of
                      a reproduction that did not.
                    items:
                      description: Difference is how a step's result differs between
                        two runs.
                      properties:
                        outcome:
                          description: Outcome tells how it ended in each, if one
                            has no result or it succeeded in only one.
                          type: string
                        outputs:
                          description: Outputs names the first few outputs that differ.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        pathCount:
                          description: PathCount counts them all.
                          format: int32
                          type: integer
                        paths:
                          description: Paths holds the first few paths that the step
                            changed in either run, and left differently.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        step:
                          description: Step is the step, or step[item].
                          type: string
                      required:
                      - step
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  identical:
                    description: Identical says whether a finished reproduction left
                      the outputs and files that its parent did.
                    type: boolean
                  mode:
                    description: Mode is Continue or Reproduce.
                    enum:
                    - Continue
                    - Reproduce
                    type: string
                  parent:
                    description: Parent is the run that it was made from.
                    type: string
                required:
                - depth
                - mode
                - parent
                type: object
              locks:
                description: Locks holds up to 20 of the locks that the run holds
                  or waits for, the held ones first.
                items:
                  description: LockStatus is a lock that a run holds or waits for.
                  properties:
                    key:
                      description: Key is the value of its key.
                      type: string
                    name:
                      description: Name is the lock's.
                      type: string
                    state:
                      description: State is Waiting or Held.
                      type: string
                    step:
                      description: Step is the path of the step or the group that
                        has asked for it. It is absent if the run itself has.
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              notes:
                description: Notes holds the latest 10 notes from steps, resumes and
                  spec.notes.
                items:
                  description: Note is text that a step or a person has left for later
                    attempts.
                  properties:
                    by:
                      description: By is the person who left it.
                      type: string
                    step:
                      description: Step is the step that left the note, or whose pause
                        was answered with it.
                      type: string
                    text:
                      description: Text is the start of the note.
                      type: string
                  required:
                  - text
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              outputs:
                additionalProperties:
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                description: Outputs holds the values of the run's outputs, once it
                  has succeeded.
                type: object
              pauses:
                description: |-
                  Pauses holds the open pauses, the most pressing first. Past 10 it holds only the oldest of each
                  further kind, so every reason that is open appears in it.
                items:
                  description: Pause is one reason why the run, or one of its steps,
                    cannot go on.
                  properties:
                    approvals:
                      description: Approvals holds their answers so far, if the question
                        needs several.
                      items:
                        description: Approval is one approver's answer to a question
                          that waits for more.
                        properties:
                          by:
                            description: By is the approver's user name.
                            type: string
                          choice:
                            description: Choice is what they chose, if the question
                              has choices.
                            type: string
                        required:
                        - by
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    approvers:
                      description: Approvers is set if the pause is a question that
                        only they can answer.
                      properties:
                        count:
                          description: |-
                            Count is how many of them must make the same choice. One is enough for a choice that sends the
                            work back. The default is 1.
                          format: int32
                          maximum: 16
                          minimum: 1
                          type: integer
                        groups:
                          description: Groups holds groups, any member of which may
                            answer.
                          items:
                            maxLength: 256
                            minLength: 1
                            type: string
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        users:
                          description: Users holds user names, as "kubectl auth whoami"
                            prints them.
                          items:
                            maxLength: 256
                            minLength: 1
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    cause:
                      description: Cause is the first line of message, which says
                        what happened.
                      type: string
                    class:
                      description: Class is Budget, Interrupted or NeedsYou.
                      type: string
                    commands:
                      description: Commands holds the ways on. Each runs as printed.
                      items:
                        description: |-
                          Command is one way on from a pause. Its fields resume, budget, unsuspend and unstop say what it
                          changes in the spec, and run is the same change as a kubectl command.
                        properties:
                          budget:
                            additionalProperties:
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                            description: Budget holds the limits to raise in spec.budget.
                            type: object
                          purpose:
                            description: Purpose says what the command does.
                            type: string
                          resume:
                            description: Resume is the entry to put in spec.resume,
                              and has the same fields.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          run:
                            description: Run is a line for a POSIX shell.
                            type: string
                          unstop:
                            description: Unstop is the step to take out of spec.stop.
                              A command that has it changes nothing else.
                            type: string
                          unsuspend:
                            description: Unsuspend says to unset spec.suspend.
                            type: boolean
                        required:
                        - purpose
                        - run
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    debug:
                      description: Debug is the command that opens a shell in the
                        attempt behind the pause, if there is one.
                      type: string
                    details:
                      description: Details is what message has between the cause and
                        the way on, such as the end of the log.
                      type: string
                    id:
                      description: ID is what an entry of spec.resume names. It is
                        never used twice.
                      type: string
                    message:
                      description: Message gives the cause, the end of the log, and
                        the usual way on.
                      type: string
                    reason:
                      description: Reason says what kind of pause this is.
                      type: string
                    since:
                      description: Since is when the pause began.
                      format: date-time
                      type: string
                    step:
                      description: Step is the paused step. It is absent if the pause
                        is the whole run's.
                      type: string
                    until:
                      description: Until is when the pause ends by itself.
                      format: date-time
                      type: string
                  required:
                  - class
                  - id
                  - message
                  - reason
                  - since
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              phase:
                description: Phase is Pending, Running, Paused, Succeeded or Abandoned.
                type: string
              plan:
                description: Plan says what a resume would reuse and run. It is present
                  while a pause is open.
                properties:
                  choices:
                    description: |-
                      Choices holds up to 20 answers to open questions that would send work back. With such an
                      answer, the steps that it lists run again although Reuse names them.
                    items:
                      description: PlannedChoice is an answer that sends work back,
                        and what that costs.
                      properties:
                        choice:
                          description: Choice is the answer.
                          type: string
                        pause:
                          description: Pause is the id of the question's pause.
                          type: string
                        runAgain:
                          description: RunAgain names the first 100 finished steps
                            that would run again.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        runAgainCount:
                          description: RunAgainCount counts them all.
                          format: int32
                          type: integer
                      required:
                      - choice
                      - pause
                      - runAgain
                      - runAgainCount
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  memoized:
                    additionalProperties:
                      type: string
                    description: Memoized holds the run that made the result, for
                      each step in Reuse whose result is memoized.
                    type: object
                  remove:
                    description: Remove names the first 100 steps that have work and
                      are no longer in the spec.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  requires:
                    description: 'Requires is the option without which a resume would
                      be rejected: adopt or fresh.'
                    type: string
                  reuse:
                    description: Reuse names the first 200 steps whose results would
                      stand.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reuseCount:
                    description: ReuseCount counts all the steps whose results would
                      stand.
                    format: int32
                    type: integer
                  run:
                    description: Run holds up to 100 steps that would run, those that
                      lose work first.
                    items:
                      description: PlannedStep is a step that a resume would run.
                      properties:
                        again:
                          description: Again is true if finished or running work of
                            this step would be discarded.
                          type: boolean
                        cause:
                          description: Cause names the field or the upstream step
                            that makes it run, or says that it has not finished.
                          type: string
                        memoize:
                          description: Memoize is true if the step would first be
                            looked up, and would not run if an entry has its result.
                          type: boolean
                        reusedItems:
                          description: ReusedItems counts the items of a fan-out whose
                            results would stand.
                          format: int32
                          type: integer
                        step:
                          description: Step is its name.
                          type: string
                      required:
                      - cause
                      - step
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  runCount:
                    description: RunCount counts all the steps that would run.
                    format: int32
                    type: integer
                required:
                - reuseCount
                - runCount
                type: object
              progress:
                description: Progress counts the steps that have a result, as in 3/5.
                type: string
              reason:
                description: Reason says why the run is paused or what it waits for,
                  or that it was cancelled or a dry run.
                type: string
              reports:
                description: Reports counts the attempts that have left a summary
                  or the results of tests, which "kubectl reprise status" shows.
                format: int32
                type: integer
              resumes:
                description: 'Resumes holds verdicts, oldest first: the latest 10,
                  and one for each judged entry that is still in spec.resume.'
                items:
                  description: Verdict is the judgement of one entry of spec.resume.
                  properties:
                    accepted:
                      description: Accepted says whether the entry took effect.
                      type: boolean
                    by:
                      description: By is who asked, as the entry gave it.
                      type: string
                    message:
                      description: Message says what the entry did, or names the ways
                        forward.
                      type: string
                    pause:
                      description: Pause is the id that the entry named.
                      type: string
                    reason:
                      description: Reason is Accepted, or why the entry was rejected.
                      type: string
                  required:
                  - accepted
                  - message
                  - pause
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              revision:
                description: Revision counts the specs that the run has accepted.
                format: int32
                type: integer
              spend:
                additionalProperties:
                  type: string
                description: Spend holds the total of each meter, time included, over
                  all attempts.
                type: object
              startedAt:
                description: StartedAt is when the first step started.
                format: date-time
                type: string
              stepCounts:
                description: StepCounts holds the two numbers of progress.
                properties:
                  done:
                    description: Done counts those that have a result.
                    format: int32
                    type: integer
                  total:
                    description: Total counts them all.
                    format: int32
                    type: integer
                required:
                - done
                - total
                type: object
              steps:
                description: |-
                  Steps holds an entry for each step, and for the steps of a group after its own. Of a group with items,
                  it holds the steps of those items that have begun and not ended. Past 200 it holds those that run, then those that are paused,
                  then those nearest the unfinished work. A step that spec.stop names is always listed until it has stopped.
                items:
                  description: StepStatus is the state of one step. A fan-out is one
                    entry.
                  properties:
                    attempts:
                      description: Attempts counts every start of the step's command
                        in this journal, over all items.
                      format: int32
                      type: integer
                    changedBy:
                      description: ChangedBy names the people whose files, kept from
                        a debug shell, the step or one of its items started from.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    interruptions:
                      description: Interruptions counts those of the attempts that
                        were cut short from outside.
                      format: int32
                      type: integer
                    items:
                      description: Items counts the items of a fan-out.
                      properties:
                        done:
                          description: Done counts those with a result.
                          format: int32
                          type: integer
                        failed:
                          description: Failed counts those that wait for a resume.
                          format: int32
                          type: integer
                        memoized:
                          description: Memoized counts those of them that were taken
                            from other runs, once all are done.
                          format: int32
                          type: integer
                        running:
                          description: Running counts those that run now.
                          format: int32
                          type: integer
                        total:
                          description: Total counts all items.
                          format: int32
                          type: integer
                      required:
                      - done
                      - total
                      type: object
                    name:
                      description: Name is the step's path, such as build or sample[s1]/align.
                      type: string
                    phase:
                      description: |-
                        Phase is Pending, Running, Paused, Succeeded, Skipped, Failed or Cancelled. A step of a run that
                        goes on is Failed only if allowFailure let that pass.
                      type: string
                    pod:
                      description: Pod is the pod of the latest attempt.
                      type: string
                    result:
                      description: |-
                        Result says how the result came about: Ran, Reused, Imported, Skipped, Omitted, Failed, Answered,
                        Expired, Confirmed, Deferred, Replayed or Memoized.
                      type: string
                    rounds:
                      description: Rounds counts how often work was sent back to this
                        step.
                      format: int32
                      type: integer
                    source:
                      description: Source is the run that made a Memoized result.
                        It may have been deleted since.
                      type: string
                  required:
                  - name
                  - phase
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              supersede:
                description: Supersede holds the value of spec.supersede, and names
                  the run that has cancelled this one.
                properties:
                  by:
                    description: By is the newer run that has cancelled this one,
                      if one has.
                    type: string
                  firstVersion:
                    description: |-
                      FirstVersion is the resourceVersion at which the manager first saw the run. It orders runs that
                      were created in the same second.
                    type: string
                  value:
                    description: Value is the value of the expression.
                    type: string
                required:
                - value
                type: object
              templates:
                description: Templates lists the RunTemplates and ClusterRunTemplates
                  that the run uses or waits for.
                items:
                  description: TemplateStatus is a template that a run uses.
                  properties:
                    changed:
                      description: Changed says that the template now differs from
                        the run's copy. It is set only while a pause is open.
                      type: boolean
                    name:
                      description: Name is the template's, as the spec gives it.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unlistedPauses:
                description: |-
                  UnlistedPauses counts the open pauses that pauses has no room for. They can be answered all the
                  same, with kubectl reprise resume --step.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name may have at most 63 characters, because it labels
            the run's pods and checkpoints
          rule: self.metadata.name.size() <= 63
        - message: a run cannot be its own parent
          rule: '!has(self.spec.parent) || self.spec.parent.name != self.metadata.name'
    served: true
    storage: true
    subresources:
      status: {}
