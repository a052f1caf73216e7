---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: runcheckpoints.reprise.dev
spec:
  group: reprise.dev
  names:
    kind: RunCheckpoint
    listKind: RunCheckpointList
    plural: runcheckpoints
    shortNames:
    - rcp
    singular: runcheckpoint
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.run
      name: Run
      type: string
    - jsonPath: .spec.summary
      name: Summary
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          RunCheckpoint is one immutable commit in the journal of a WorkflowRun. Only the manager writes
          checkpoints. They outlive their run, so that a new run of the same name can go on from them.
          Compaction moves them into the store, and replaces the first with one that says where they are.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the commit.
            properties:
              archive:
                description: Archive is set only on the first checkpoint of a compacted
                  journal, which then holds no commit.
                properties:
                  parts:
                    description: Parts hold the checkpoints, in order.
                    items:
                      description: ArchivePart is a blob of checkpoints.
                      properties:
                        digest:
                          description: Digest is their SHA-256 sum.
                          type: string
                        size:
                          description: Size is their length.
                          format: int64
                          minimum: 0
                          type: integer
                        through:
                          description: Through is the number of the last checkpoint
                            in it.
                          format: int64
                          minimum: 1
                          type: integer
                      required:
                      - digest
                      - size
                      - through
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  through:
                    description: Through is the number of the last checkpoint in it.
                      Any other object with a number up to this is a leftover.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - parts
                - through
                type: object
              digest:
                description: Digest covers every other field.
                type: string
              events:
                description: Events is the commit as JSON. It is absent if the commit
                  is too large and has spilled.
                type: string
              format:
                description: Format is the version of the journal's format. A manager
                  leaves a newer one untouched.
                format: int32
                minimum: 1
                type: integer
              journal:
                description: Journal identifies the journal and its place in the store.
                pattern: ^[0-9a-z]{1,64}$
                type: string
              previous:
                description: Previous is the digest of the checkpoint before. The
                  first has none.
                type: string
              run:
                description: Run is the name of the WorkflowRun.
                maxLength: 63
                type: string
              sequence:
                description: Sequence numbers the checkpoints of a journal from 1.
                format: int64
                minimum: 1
                type: integer
              skips:
                description: |-
                  Skips counts the checkpoints just before this one that a resume set aside as damaged. Previous
                  is then the digest of the last one before those.
                format: int64
                minimum: 1
                type: integer
              spill:
                description: Spill names the blob that holds a large commit, or the
                  start of it.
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
              spillRest:
                description: SpillRest names the blobs that hold the rest of a commit
                  that is too large for one, in order.
                items:
                  description: Blob names bytes in the store.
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
                type: array
                x-kubernetes-list-type: atomic
              summary:
                description: Summary tells the events in words.
                type: string
            required:
            - digest
            - format
            - journal
            - run
            - sequence
            - summary
            type: object
            x-kubernetes-validations:
            - message: a checkpoint is immutable, but for compaction
              rule: self == oldSelf || (has(self.archive) && oldSelf.sequence == 1
                && self.journal == oldSelf.journal && (!has(oldSelf.archive) || self.archive.through
                > oldSelf.archive.through))
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
