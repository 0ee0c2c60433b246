{{/* A comment may hold }} and {{ too. */}}
{{- define "orders.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 20 | trimSuffix "-" }}
{{- end }}

{{- define "orders.full" -}}
  {{- $name := include "orders.name" . -}}
  {{- if .Values.fullnameOverride -}}
    {{- $name = .Values.fullnameOverride -}}
  {{- else if not (contains $name .Release.Name) -}}
    {{- $name = printf "%s-%s" .Release.Name $name -}}
  {{- else -}}
    {{- $name = .Release.Name -}}
  {{- end -}}
  {{- $name | trunc 24 | trimSuffix "-" -}}
{{- end }}

{{- define "orders.account" -}}
{{ coalesce .Values.serviceAccount.name (ternary (include "orders.full" .) "default" .Values.serviceAccount.create) }}
{{- end }}

{{- define "orders.metadata" -}}
namespace: {{ default .root.Release.Namespace .root.Values.namespaceOverride }}
name: {{ .name | quote }}
{{- end }}
