# ExternalDNS lacks a permission. Everything with "Hunter2" in it is a secret.
apiVersion: v1
kind: Namespace
metadata: { name: shop }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: external-dns
  namespace: kube-system
  annotations: { eks.amazonaws.com/role-arn: "arn:aws:iam::123456789012:role/external-dns" }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: orders
  namespace: shop
  annotations: { eks.amazonaws.com/role-arn: "arn:aws:iam::123456789012:role/orders" }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: external-dns, namespace: kube-system }
spec:
  selector: { matchLabels: { app: external-dns } }
  template:
    metadata: { labels: { app: external-dns } }
    spec:
      serviceAccountName: external-dns
      containers:
        - name: external-dns
          image: example.com/external-dns/external-dns:v0.16.1
          args: [--provider=aws, --txt-encrypt-aes-key=Hunter2a, --pdns-api-key, Hunter2b]
          env: [{ name: AWS_REGION, value: eu-west-1 }]
---
apiVersion: v1
kind: Pod
metadata:
  name: external-dns-5d8c7b9f4-x2v7q
  namespace: kube-system
  labels: { app: external-dns, pod-template-hash: 5d8c7b9f4 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: external-dns-5d8c7b9f4, uid: "1" }]
spec:
  serviceAccountName: external-dns
  containers:
    - name: external-dns
      image: example.com/external-dns/external-dns:v0.16.1
      args: [--provider=aws, --txt-encrypt-aes-key=Hunter2a]
      env:
        - { name: AWS_ROLE_ARN, value: "arn:aws:iam::123456789012:role/external-dns" }
        - { name: AWS_WEB_IDENTITY_TOKEN_FILE, value: /var/run/secrets/eks.amazonaws.com/serviceaccount/token }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: orders, namespace: shop }
spec:
  selector: { matchLabels: { app: orders } }
  template:
    metadata:
      labels: { app: orders }
      annotations: { example.com/check: '{"password": "Hunter2c"}' }
    spec:
      serviceAccountName: orders
      containers:
        - name: orders
          image: example.com/orders:1
          command: [sh, -c, "serve --password Hunter2d"]
          env: [{ name: DATABASE_URL, value: "postgres://shop:Hunter2e@db" }]
---
apiVersion: v1
kind: Secret
metadata: { name: database, namespace: shop }
stringData: { password: Hunter2f }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: local }
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: Event
metadata: { name: denied, namespace: shop }
involvedObject: { kind: Deployment, name: orders, namespace: shop }
type: Warning
message: The probe failed for the token Hunter2g.
