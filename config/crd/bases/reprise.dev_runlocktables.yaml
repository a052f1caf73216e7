---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: runlocktables.reprise.dev
spec:
  group: reprise.dev
  names:
    kind: RunLockTable
    listKind: RunLockTableList
    plural: runlocktables
    singular: runlocktable
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          RunLockTable holds the holders and the queues of all locks in a namespace. The manager creates it when
          a run first asks for a lock. "kubectl reprise locks" shows it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec is what people ask of the table.
            properties:
              release:
                description: |-
                  Release names requests as JOURNAL-POSITION. It vouches that their processes are gone, and so frees
                  their locks. It applies only to those that are Unconfirmed.
                items:
                  maxLength: 96
                  type: string
                maxItems: 1000
                type: array
                x-kubernetes-list-type: set
            type: object
          status:
            description: Status holds the requests. Only the manager writes it.
            properties:
              requests:
                description: Requests holds holders and waiters, in the order of asking.
                items:
                  description: LockRequest asks for all the locks of a step, a group
                    or a run. They are granted at once.
                  properties:
                    askedAt:
                      description: AskedAt is when it was made. A new run asks for
                        its own locks when it is created.
                      format: date-time
                      type: string
                    firstVersion:
                      description: FirstVersion is a resourceVersion that orders the
                        requests of runs that were created in the same second.
                      type: string
                    grantedAt:
                      description: GrantedAt is when it was granted.
                      format: date-time
                      type: string
                    journal:
                      description: Journal identifies the run's journal.
                      type: string
                    locks:
                      description: Locks holds what is asked for.
                      items:
                        description: LockClaim is a lock that is asked for.
                        properties:
                          key:
                            description: Key is the value of its key.
                            type: string
                          limit:
                            description: Limit is the one that the asker gives it.
                            format: int32
                            type: integer
                          name:
                            description: Name is the lock's.
                            type: string
                        required:
                        - limit
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    pods:
                      description: Pods holds those that may still run, if the request
                        is Unconfirmed and they are known.
                      items:
                        description: LockPod is a pod whose processes nobody saw end.
                        properties:
                          name:
                            description: Name is the pod's.
                            type: string
                          node:
                            description: Node is where it ran.
                            type: string
                          uid:
                            description: UID is the pod's.
                            type: string
                        required:
                        - name
                        - uid
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    position:
                      description: Position is where the request stands in that journal.
                      format: int64
                      type: integer
                    run:
                      description: Run is the name of the run.
                      type: string
                    state:
                      description: State is Waiting, Held or Unconfirmed.
                      type: string
                    step:
                      description: Step is the path of the step or the group. It is
                        absent if the run itself asks.
                      type: string
                    within:
                      description: Within holds the positions of the run's granted
                        requests that cannot end until this one is granted.
                      items:
                        format: int64
                        type: integer
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - askedAt
                  - journal
                  - locks
                  - position
                  - run
                  - state
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
        x-kubernetes-validations:
        - message: a namespace has one lock table, which is named locks
          rule: self.metadata.name == 'locks'
    served: true
    storage: true
    subresources:
      status: {}
