# terraform-aws-sqs.

resource "aws_sqs_queue" "this" {
  count       = var.create == false ? 0 : 1
  name        = var.use_name_prefix == true ? null : (var.fifo_queue == true ? "${trimsuffix(var.name, ".fifo")}.fifo" : var.name)
  name_prefix = "${var.name}-"

  kms_master_key_id = var.kms_master_key_id
  policy_argument   = var.create_queue_policy == true ? "source_queue_policy_documents" : null
}

data "aws_iam_policy_document" "this" {
  source_policy_documents   = var.source_queue_policy_documents
  override_policy_documents = var.override_queue_policy_documents
  statement                 = [for statement in first(var.queue_policy_statements, []) : merge({ resources = aws_sqs_queue.this[*].arn }, statement)]
}

resource "aws_sqs_queue_policy" "this" {
  count     = var.create_queue_policy == true ? length(aws_sqs_queue.this) : 0
  queue_url = aws_sqs_queue.this[0].url
  policy    = data.aws_iam_policy_document.this.json
}

output "queue_name" { value = one(aws_sqs_queue.this[*].name) }
output "queue_arn" { value = one(aws_sqs_queue.this[*].arn) }
output "queue_arn_static" { value = one(aws_sqs_queue.this[*].arn) }
output "queue_url" { value = one(aws_sqs_queue.this[*].url) }
output "queue_id" { value = one(aws_sqs_queue.this[*].url) }
