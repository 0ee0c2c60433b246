{{- if and .Values.serviceAccount.create (not .Values.disabled) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "orders.metadata" (dict "root" $ "name" (include "orders.account" .)) | nindent 2 }}
  annotations:
    eks.amazonaws.com/role-arn: {{ tpl .Values.role . }}
    chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | upper | squote }}
    {{- with .Values.serviceAccount.annotations }}
    {{- tpl (toYaml .) $ | nindent 4 }}
    {{- end }}
    {{- range $key, $value := .Values.env }}
    {{ lower $key }}: {{ $value | toString | quote }}
    {{- end }}
    {{- range $index, $zone := .Values.zones }}
    zone{{ $index }}: {{ $zone }}
    {{- else }}
    zone: none
    {{- end }}
    matched: {{ regexReplaceAll "[^a-z]+(.)" .Release.Name "_${1}" }}/{{ regexFind "[a-z]+$" .Release.Name }}/{{ regexMatch "^my" .Release.Name }}
    dug: {{ cat (dig "extra" "deep" "none" (dict "extra" (.Values.extra | default dict))) (add 1 (len .Values.zones)) (trimAll "sp" .Release.Name) | quote }}
    listed: {{ without (mustPrepend (compact (list "" "x" "y")) "w") "y" | join "-" }}
    joined: "{{ join "," .Values.zones }}/{{ hasKey .Values "extra" }}/{{ (.Values.extra).deep }}"
---
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
{{ include "orders.metadata" (dict "root" . "name" "orders") | indent 2 }}
spec:
  template:
    spec:
      serviceAccountName: {{ template "orders.account" . }}
      containers:
        - name: app
          image: "orders:{{ .Values.tag | default .Chart.AppVersion }}"
