apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Secret
metadata:
  name: shop
stringData:
  API_KEY: ${API_KEY}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: shop
          image: public.ecr.aws/docker/library/busybox:1.36
          # CLUSTER_NAME is substituted. HOSTNAME is not listed, so the shell gets it.
          command: [sh, -c, 'echo "${HOSTNAME} in ${CLUSTER_NAME}"; sleep 86400']
          envFrom:
            - secretRef: { name: shop }
