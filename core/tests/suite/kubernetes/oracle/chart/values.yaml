nameOverride: ""
fullnameOverride: ""
account: "111122223333"
serviceAccount:
  create: true
  name: ""
  annotations:
    team: shop
role: 'arn:aws:iam::{{ .Values.account }}:role/{{ include "orders.name" . }}'
env: { B: two, A: 1 }
zones: [a, b]
