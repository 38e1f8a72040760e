# gpuinv on every GPU node. Set the image and the config, then: kubectl apply -f daemonset.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: gpuinv
  labels:
    # The stricter levels allow no hostPath volume. The pod itself is not privileged.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: gpuinv
  namespace: gpuinv
data:
  # Every run reads it anew. A baseline can stand beside it, as baseline.yaml.
  config.yaml: |
    # post: https://cmdb.example.com/nodes/{node_id}
    # token-file: /etc/gpuinv-secrets/token
    # if-changed: true
    # baseline: baseline.yaml
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpuinv
  namespace: gpuinv
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gpuinv}
  # With the default of one, a single pod that is stuck in a driver would hold up the whole rollout.
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gpuinv}
    spec:
      # NVIDIA's GPU Operator makes this class and this label. kustomization.yaml is for its NRI mode.
      # For other vendors, remove the class and choose your nodes.
      runtimeClassName: nvidia
      nodeSelector:
        nvidia.com/gpu.present: "true"
      # A sick node is often tainted, and is the one to hear from.
      tolerations:
        - operator: Exists
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        # Root owns the two folders that it writes to, and alone can read the server's serial number.
        runAsUser: 0
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gpuinv
          image: registry.example.com/gpuinv:1.2.0
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            # The runtime shows it every GPU. It requests none, so the scheduler keeps them all for jobs.
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: "compute,utility"}
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/gpuinv, readOnly: true}
            - {name: secrets, mountPath: /etc/gpuinv-secrets, readOnly: true}
            - {name: sys-bus, mountPath: /host/sys/bus, readOnly: true}
            - {name: sys-class, mountPath: /host/sys/class, readOnly: true}
            - {name: sys-devices, mountPath: /host/sys/devices, readOnly: true}
            - {name: os-release, mountPath: /host/os-release, readOnly: true}
            - {name: machine-id, mountPath: /host/machine-id, readOnly: true}
            - {name: state, mountPath: /var/lib/gpuinv}
            - {name: features, mountPath: /features.d}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: gpuinv}
        - name: secrets
          secret: {secretName: gpuinv, optional: true, defaultMode: 0400}
        # Not all of /sys: readOnly would leave the mounts inside it writable, the cgroups and EFI variables among them.
        - name: sys-bus
          hostPath: {path: /sys/bus, type: Directory}
        - name: sys-class
          hostPath: {path: /sys/class, type: Directory}
        - name: sys-devices
          hostPath: {path: /sys/devices, type: Directory}
        - name: os-release
          hostPath: {path: /etc/os-release, type: File}
        - name: machine-id
          hostPath: {path: /etc/machine-id, type: File}
        - name: state
          hostPath: {path: /var/lib/gpuinv, type: DirectoryOrCreate}
        - name: features
          hostPath: {path: /etc/kubernetes/node-feature-discovery/features.d, type: DirectoryOrCreate}
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
