# daemonset.yaml for the GPU Operator's NRI mode, which has no runtime class: kubectl apply -k contrib/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [daemonset.yaml]
patches:
  - target: {kind: DaemonSet}
    patch: |
      - op: remove
        path: /spec/template/spec/runtimeClassName
      - op: add
        path: /spec/template/metadata/annotations
        value: {nvidia.cdi.k8s.io/container.gpuinv: management.nvidia.com/gpu=all}
