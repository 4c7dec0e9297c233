apiVersion: apps/v1
kind: Deployment
metadata:
  name: blitd
spec:
  selector:
    matchLabels: {app: blitd}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: blitd}
    spec:
      # The Service would otherwise set BLITD_PORT=tcp://..., which is also the twin of --port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 80 # the shutdown delay and --timeout; sequences may need more
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: blitd
          image: blitd
          env:
            - name: BLITD_TOKEN
              valueFrom:
                secretKeyRef: {name: blitd, key: token}
            # Requests still arrive for some seconds after SIGTERM, until every node knows of it.
            - {name: BLITD_SHUTDOWN_DELAY, value: "10"}
          ports:
            - {name: http, containerPort: 8080}
          # blitd sizes its workers, threads and caches to the limits.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: blitd-data}
        - name: tmp # large bodies and replies, and Mesa's shader cache
          emptyDir: {}
---
# All replicas mount it. Fog maps need a file system with working locks, such as NFSv4 or CephFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: blitd-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 25Gi} # above --max-data
---
apiVersion: v1
kind: Service
metadata:
  name: blitd
spec:
  selector: {app: blitd}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: blitd
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: blitd}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: blitd
spec:
  selector:
    matchLabels: {app: blitd}
  maxUnavailable: 1
