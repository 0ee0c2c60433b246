# A queue with the rules that send EC2's notices to it. The outlines for Karpenter and the termination handler call it.

data "aws_partition" "this" {}

locals {
  count = var.create ? 1 : 0
  events = merge(var.more_events, {
    "AWS Health Event"                       = "aws.health"
    "EC2 Instance Rebalance Recommendation"  = "aws.ec2"
    "EC2 Instance State-change Notification" = "aws.ec2"
    "EC2 Spot Instance Interruption Warning" = "aws.ec2"
  })
  domain = var.is_regional_principal == true ? data.aws_partition.this.dns_suffix : "amazonaws.com"
}

resource "aws_sqs_queue" "this" {
  count             = local.count
  name              = var.name
  kms_master_key_id = var.key
}

data "aws_iam_policy_document" "this" {
  count = local.count
  statement = concat([for statement in first(var.statements, []) : statement], [{
    actions    = ["sqs:SendMessage"]
    resources  = [aws_sqs_queue.this[0].arn]
    principals = { type = "Service", identifiers = ["events.${local.domain}", "sqs.${local.domain}"] }
  }])
}

resource "aws_sqs_queue_policy" "this" {
  count     = local.count
  queue_url = aws_sqs_queue.this[0].url
  policy    = data.aws_iam_policy_document.this[0].json
}

resource "aws_cloudwatch_event_rule" "this" {
  for_each      = local.count == 0 ? {} : local.events
  event_pattern = jsonencode({ source = [each.value], detail-type = [each.key] })
  targets       = [{ arn = aws_sqs_queue.this[0].arn }]
}

output "name" { value = one(aws_sqs_queue.this[*].name) }
output "arn" { value = one(aws_sqs_queue.this[*].arn) }
output "url" { value = one(aws_sqs_queue.this[*].url) }
