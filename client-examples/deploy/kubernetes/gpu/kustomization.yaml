# The same on NVIDIA GPUs, for a cluster with NVIDIA's device plugin: kubectl apply -k gpu
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: blitd
      spec:
        # A new pod may find no spare GPU, so an old one goes first.
        strategy:
          rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: blitd
                env:
                  # Without this a pod whose driver is missing would render in software, and say nothing.
                  - {name: BLITD_REQUIRE_GPU, value: "true"}
                resources:
                  limits: {nvidia.com/gpu: 1}
