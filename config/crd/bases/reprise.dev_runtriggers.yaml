---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: runtriggers.reprise.dev
spec:
  group: reprise.dev
  names:
    categories:
    - reprise
    kind: RunTrigger
    listKind: RunTriggerList
    plural: runtriggers
    shortNames:
    - rtrg
    singular: runtrigger
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.schedule.cron
      name: Schedule
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.active
      name: Active
      type: integer
    - jsonPath: .status.lastRun.created
      name: Last
      type: date
    - jsonPath: .status.nextTick
      name: Next
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          RunTrigger creates runs in its namespace, on a schedule or from a webhook. One tick or delivery makes
          at most one run. Deleting the trigger leaves its runs.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says when to create which run.
            properties:
              keep:
                description: Keep limits how many of the trigger's finished runs are
                  kept.
                properties:
                  abandoned:
                    description: Abandoned is how many abandoned or cancelled runs
                      are kept. The default is 10.
                    format: int32
                    minimum: 0
                    type: integer
                  succeeded:
                    description: Succeeded is how many runs that succeeded are kept.
                      The default is 10.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
              overlap:
                description: |-
                  Overlap says what an event does while an earlier run of this trigger is unfinished, as a paused one
                  is. Allow starts another, Skip starts none, and Replace cancels the earlier ones. The default is Allow.
                enum:
                - Allow
                - Skip
                - Replace
                type: string
              run:
                description: 'Run is the spec of each WorkflowRun, such as {template:
                  ci}. The manager checks it.'
                type: object
                x-kubernetes-preserve-unknown-fields: true
              schedule:
                description: Schedule makes an event at each tick.
                properties:
                  cron:
                    description: |-
                      Cron has five fields: minute, hour, day of the month, month and day of the week. It may also be
                      @hourly, @daily, @weekly, @monthly or @yearly.
                    maxLength: 256
                    minLength: 1
                    type: string
                  deadline:
                    description: |-
                      Deadline is how late a tick may still start its run, as after downtime. Only the latest missed
                      tick does. It is at least 10s, and the default is 1h.
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d|w) ?)+$
                    type: string
                  timeZone:
                    description: TimeZone is a name such as Europe/Berlin. The default
                      is UTC.
                    maxLength: 64
                    type: string
                required:
                - cron
                type: object
              suspend:
                description: Suspend makes events start nothing, now or later. Runs
                  that exist go on.
                type: boolean
              webhook:
                description: Webhook makes an event of each delivery that is signed
                  with its secret.
                properties:
                  allowForks:
                    description: |-
                      AllowForks lets a pull request from a fork start a run, which then has a cache scope of its own.
                      Its code can read every Secret that its steps have. The default is false.
                    type: boolean
                  deliveryHeader:
                    description: |-
                      DeliveryHeader is a header whose value sets apart two deliveries of an HMAC sender that have the same
                      body. The signature does not cover it. By default the same body is the same delivery.
                    maxLength: 128
                    pattern: ^[A-Za-z0-9-]+$
                    type: string
                  events:
                    description: |-
                      Events lists the types of event from GitHub or GitLab that may start a run. The default is push,
                      tag and pullRequest.
                    items:
                      enum:
                      - push
                      - tag
                      - pullRequest
                      - delete
                      - other
                      type: string
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  listener:
                    description: Listener holds settings of the pod that takes the
                      deliveries.
                    properties:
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
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: NodeSelector is as for a pod.
                        type: object
                      resources:
                        description: Resources is as for a container. The default
                          requests 10m of CPU and 32Mi of memory, and limits memory
                          to 128Mi.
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
                    type: object
                  secretRef:
                    description: SecretRef names the secret that the sender has too.
                      Only the listener reads it.
                    properties:
                      key:
                        description: Key is the value's key in the Secret. The default
                          is secret.
                        maxLength: 253
                        pattern: ^[-._a-zA-Z0-9]+$
                        type: string
                      name:
                        description: Name is the Secret's.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                  sender:
                    description: Sender is GitHub, GitLab, or HMAC for any sender
                      that signs a JSON body with HMAC-SHA256.
                    enum:
                    - GitHub
                    - GitLab
                    - HMAC
                    type: string
                  signatureHeader:
                    description: SignatureHeader is the header in which an HMAC sender
                      puts the signature. The default is X-Signature-256.
                    maxLength: 128
                    pattern: ^[A-Za-z0-9-]+$
                    type: string
                required:
                - secretRef
                - sender
                type: object
              when:
                description: When is a CEL expression over event. If it is false,
                  the event starts nothing. The default is true.
                type: string
              with:
                additionalProperties:
                  type: string
                description: With gives inputs of the run the values of CEL expressions
                  over event.
                maxProperties: 64
                type: object
            required:
            - run
            type: object
            x-kubernetes-validations:
            - message: a trigger needs exactly one of schedule and webhook
              rule: has(self.schedule) != has(self.webhook)
            - message: a trigger cannot change between schedule and webhook; create
                another
              rule: has(self.webhook) == has(oldSelf.webhook)
          status:
            default:
              observedGeneration: -1
            description: Status says what the trigger has done, and what it will do
              next.
            properties:
              active:
                description: Active counts the trigger's unfinished runs, paused ones
                  included.
                format: int32
                type: integer
              conditions:
                description: Conditions are Ready, Reconciling and Stalled, as kstatus
                  reads them.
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
              events:
                description: Events says what became of the last 10 ticks or deliveries,
                  the newest first.
                items:
                  description: TriggerEvent is what became of one tick or delivery.
                  properties:
                    message:
                      description: Message says what the event was, and why it had
                        this outcome.
                      type: string
                    outcome:
                      description: Outcome is Created, Repeated, Ignored, Skipped,
                        Missed or Failed.
                      type: string
                    run:
                      description: Run names the event's run, if it has one.
                      type: string
                    time:
                      description: Time is that of the tick, or when the delivery
                        arrived.
                      format: date-time
                      type: string
                  required:
                  - message
                  - outcome
                  - time
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              lastRun:
                description: LastRun is the newest run that the trigger has had.
                properties:
                  created:
                    description: Created is when the run was created.
                    format: date-time
                    type: string
                  name:
                    description: Name is the run's.
                    type: string
                required:
                - created
                - name
                type: object
              nextTick:
                description: NextTick is the first tick of the schedule that the trigger
                  has yet to deal with.
                format: date-time
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              reason:
                description: |-
                  Reason is that of the Ready condition: Scheduled, Listening, Suspended, WaitingForListener,
                  InvalidSpec, InvalidRun or CreateFailed.
                type: string
              url:
                description: URL is where the webhook takes deliveries inside the
                  cluster.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name may have at most 47 characters and no dot, because
            it is part of the names of the trigger's runs and Service
          rule: self.metadata.name.size() <= 47 && !self.metadata.name.contains('.')
    served: true
    storage: true
    subresources:
      status: {}
