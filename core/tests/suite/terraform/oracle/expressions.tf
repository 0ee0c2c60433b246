# Each output is a list of expressions. `node scripts/terraform-oracle.mjs` writes what OpenTofu makes of them to
# expected.json, and the tests hold rolefit's evaluator to that.

variable "teams" {
  type = map(object({
    path    = optional(string, "/")
    actions = optional(set(string), [])
    limit   = optional(number)
    nested  = optional(object({ on = optional(bool, true) }), {})
  }))
  default = {
    red  = { actions = ["s3:Put", "s3:Get", "s3:Put"], limit = "3" }
    blue = { path = "/blue/", nested = { on = "false" } }
  }
}

variable "ids" {
  type    = list(string)
  default = [111122223333, true]
}

variable "absent" {
  type    = map(string)
  default = null
}

locals {
  arn    = "arn:aws:iam::111122223333:role/platform/node"
  issuer = "https://oidc.eks.eu-west-1.amazonaws.com/id/0A1B"
  roles  = [{ name = "a", tags = { env = "dev" } }, { name = "b", tags = { env = "prod" } }]
  sizes  = { small = 1, large = 3, medium = 2 }
}

output "operators" {
  value = [
    1 + 2 * 3,
    (1 + 2) * 3,
    10 - 4 - 3,
    12 / 4 / 3,
    -7 % 3,
    "2" + 3,
    -(1) - -1,
    1 < 2 == 2 >= 3,
    true || false && false,
    !true || !false,
    !(1 != 1),
    1 == "1",
    [1, "a"] == [1, "a"],
    { a = 1, b = 2 } == { b = 2, a = 1 },
    null == null,
    "" != null,
    false ? "a" : true ? "b" : "c",
    true ? false ? 1 : 2 : 3,
    "true" ? 1 : 0,
    1.5 > 1,
    1.30 >= 1.3,
    "1.29" < 1.3,
    min(3, 1, 2) + max([4, 5]...) + abs(-2) + sum([1, 2]),
  ]
}

output "templates" {
  value = [
    "a${1}b${true}",
    "${[1]}",
    "$${aws:username} %%{x} $a %b $$",
    "tab\there \"quoted\" back\\slash \u00e9 \U0001F600",
    "${"in${"ner"}"}!",
    "%{if true}yes%{else}no%{endif}%{if false}!%{endif}",
    "%{for key, size in local.sizes}${key}=${size},%{endfor}",
    "a ${~"b"~} c",
    "a %{~if true~} b %{~endif~} c",
    <<EOT
  kept ${local.sizes.small} \n "as is"
EOT
    ,
    <<-EOT
      first
        second ${local.sizes.large}

      third
    EOT
    ,
    <<-EOT
      list:
      %{~for role in local.roles~}
        - ${role.name}
      %{~endfor~}
      end
    EOT
    ,
    <<-EOT
      list:
      %{for role in local.roles~}
      - ${role.name}
      %{endfor~}
      ${"end"}
    EOT
    ,
    templatestring(local.arn, {}),
  ]
}

output "traversals" {
  value = [
    local.roles[1].tags["env"],
    local.roles.0.name,
    local.roles["1"].name,
    local.roles[*].tags.env,
    local.roles.*.name,
    local.roles.*.tags[0],
    local.sizes[*].small,
    var.absent[*],
    { (local.roles[0].name) = 1, "b-${1}" : 2, c-d = 3, 4 = 5 },
    [for role in local.roles : upper(role.name) if role.tags.env != "dev"],
    [for index, role in local.roles : "${index}${role.name}"],
    [for size in local.sizes : size],
    [for key, value in toset(["b", "a"]) : "${key}${value}"],
    { for key, size in local.sizes : size > 1 ? "big" : "small" => key... },
    [for a in [1, 2] : [for b in [10] : a + b]],
    var.teams,
    var.ids,
  ]
}

output "failures" {
  value = [
    try(local.sizes.huge, local.sizes["small"]),
    try(local.roles[2], "none"),
    try(local.roles.name, "none"),
    try(var.absent.key, "none"),
    try(var.absent, "none"),
    try("a${var.absent}", "none"),
    try(coalesce("", null), "none"),
    try(element([], 0), "none"),
    try(one([1, 2]), "none"),
    try(lookup(local.sizes, "huge"), "none"),
    try(tonumber("x"), "none"),
    try(regex("^x", "abc"), "none"),
    try(jsondecode("{"), "none"),
    try(length(var.absent), "none"),
    try(index(["a"], "b"), "none"),
    try(coalescelist([], []), "none"),
    can(local.sizes.small),
    can(local.sizes.small.deeper),
  ]
}

output "strings" {
  value = [
    lower("AbC-1"),
    upper("aBc_1"),
    title("load balancer-controller v2_x"),
    trimspace(" \n a b \t"),
    chomp("a\r\n\n"),
    trim("/a/b/", "/"),
    trimprefix(local.issuer, "https://"),
    trimsuffix("a.json", ".yaml"),
    [startswith(local.arn, "arn:"), endswith(local.arn, "role"), strcontains(local.arn, ":role/")],
    [basename(local.arn), dirname("a/b/c"), dirname("a")],
    [substr("karpenter", 0, 4), substr("karpenter", -5, -1), substr("karpenter", 4, 100), substr("é1", 1, 1)],
    [split(":", local.arn)[4], split(",", ""), split("", "ab"), split("/", "/a/")],
    join(", ", ["a", 1, true], ["b"]),
    indent(2, "a\nb\n"),
    length("naïve"),
    replace(local.issuer, "https://", ""),
    replace(local.arn, "/^(.*role/)(.*/)?(\\w+)$/", "$${1}$3"),
    replace("a.b_c", "/[._]/", "-"),
    replace("baaac", "/a*?c|b/", "x"),
    regex("id/([0-9A-F]+)$", local.issuer),
    regex("(?P<service>[a-z]+)::(?P<account>\\d{12})", local.arn),
    regexall("[a-z]{4,}", local.arn),
    length(regexall("^cn-", "cn-north-1")) > 0,
    format("%s-%03d-%v-%q-%t%%", "a", 7, [1], "b", true),
    formatlist("%s/%s/*", "bucket", ["a", "b"]),
    formatlist("%s", []),
    [tostring(1), tostring(null), tonumber("12"), tobool("true")],
  ]
}

output "collections" {
  value = [
    concat(["a"], [], ["b", "a"]),
    merge({ a = 1, b = 1 }, null, { b = 2 }),
    merge([{ a = 1 }, { b = 2 }]...),
    flatten([["a", ["b"]], [], "c"]),
    distinct(["b", "a", "b"]),
    compact(["a", "", null]),
    [coalesce(null, "", "a"), coalescelist([], ["b"])],
    [keys(local.sizes), values(local.sizes)],
    [lookup(local.sizes, "small", 0), lookup(local.sizes, "huge", null)],
    [element(["a", "b"], 3), one([]), one(["a"]), index(["a", "b"], "b")],
    [contains(["a"], "a"), contains(keys(local.sizes), "huge"), contains([1], "1")],
    [length([]), length(local.sizes), length(toset(["a", "a"]))],
    [slice(["a", "b", "c"], 1, 3), reverse([1, 2]), sort(["b", "B", "a", "10", "9"]), chunklist([1, 2, 3], 2)],
    [range(3), range(1, 8, 3), range(2, 0)],
    zipmap(["a", "b"], [1, 2]),
    [toset([10, 9, 10]), tolist(toset(["b", "a"])), tomap({ a = "b" })],
    [setunion(["b"], ["a", "b"]), setintersection(["a", "b"], ["b"]), setsubtract(["a", "b"], ["b"])],
    setproduct(["a", "b"], [1, 2]),
    [alltrue([]), alltrue([true, "false"]), anytrue([false, true])],
    nonsensitive(sensitive("a")),
  ]
}

output "documents" {
  value = [
    jsonencode({ Action = ["a"], Effect = null, Sid = "q\"\n" }),
    jsondecode("{\"a\": [1, true, null]}").a,
    jsondecode(jsonencode(local.roles))[1].name,
    yamldecode("a:\n  - b: 1\n    c: x\n"),
    yamlencode({ list = local.roles, empty = [], map = { none = {}, on = true }, rows = [[1, 2], []] }),
    yamlencode(["a"]),
    yamldecode("spec:\n  ${indent(2, yamlencode({ role = "a", roles = local.roles }))}"),
    yamldecode("tags: ${jsonencode(local.sizes)}"),
  ]
}

variable "no_zones" {
  type    = list(string)
  default = []
}

variable "no_tags" {
  type    = map(string)
  default = {}
}

variable "anything" {
  default = []
}

output "types" {
  value = [
    var.no_zones == [],
    var.no_zones != [],
    var.no_tags == {},
    var.anything == [],
    var.no_zones == tolist(var.no_zones),
    tolist(["a"]) == ["a"],
    toset([]) == [],
    split(",", "a") == ["a"],
    compact([""]) == [],
    concat(["a"], ["b"]) == ["a", "b"],
    flatten([[]]) == [],
    [for zone in var.no_zones : zone] == [],
    merge({}, {}) == {},
    1 == "1",
    true == "true",
    true ? 1 : "a",
    false ? "a" : true,
    tolist([1, "a", true]),
    toset([2, "1"]),
    tomap({ a = 1, b = "x" }),
    compact([1, ""]),
    sort([10, 9]),
    coalesce("", 1),
    contains(["1"], 1),
    try(tobool("TRUE"), "refused"),
    try(tonumber("x"), "refused"),
    try(tomap([]), "refused"),
    try(length(1), "refused"),
    try(length(null), "refused"),
    try(lookup({ a = 1 }, "b"), "refused"),
    lookup({ a = null }, "a", "default"),
    try(one(["a", "b"]), "refused"),
    try(element([], 0), "refused"),
    try(join(",", ["a", null]), "refused"),
    try("a${null}", "refused"),
    try(coalescelist([], []), "refused"),
    try(keys(["a"]), "refused"),
    try(concat(["a"], null), "refused"),
    flatten([toset(["b", "a"]), [null]]),
    merge({ a = 1 }, null, { a = null }),
    matchkeys(["a", "b", "c"], ["x", "y", "x"], ["x"]),
    transpose({ a = ["1", "2"], b = ["2"] }),
    setsubtract(["a", "b"], ["a"]),
    zipmap(["a", "a"], [1, 2]),
  ]
}

output "numbers" {
  value = [
    1.0 == 1,
    "v${1.30}",
    tostring(1e3),
    tonumber("1.50"),
    7 / 2,
    -7 % 3,
    0.5 + 0.25,
    1.9 < 1.29,
    "2" * "3",
    max(1.5, 1),
    min([3, 2]...),
    ceil(1.2),
    floor(-1.2),
    abs(-1.5),
    signum(-3),
    pow(2, 10),
    parseint("ff", 16),
    sum([1, 2.5]),
    try(sum([]), "refused"),
    format("%d", 2.0),
    format("%02x", 10),
    format("%03d", 7),
    format("%v", 1.50),
    try(format("%s", "a", "b"), "refused"),
    try(format("%d", 1.5), "refused"),
    element(["a", "b"], "3"),
  ]
}

output "texts" {
  value = [
    base64encode("rôle"),
    base64decode("cm9sZQ=="),
    try(base64decode("?"), "refused"),
    jsondecode(base64decode(base64encode(jsonencode({ a = 1 })))),
    urlencode("a b/c~"),
    strrev("abc"),
    csvdecode("name,path\nnode,/\n"),
    upper("éß"),
    lower("É"),
    title("a-b c_d"),
    substr("abc", -5, 2),
    substr("abc", 5, 1),
    split(",", ""),
    trimspace("\ta\n"),
    indent(2, "a\nb\n"),
    replace("abc", "", "-"),
    replace("a/b", "/", "-"),
    replace("ab", "/(a)(b)/", "$2$1"),
    replace("ab", "/(a)/", "$1x"),
    replace("ab", "/(?P<first>a)/", "$${first}x$$"),
    replace("Role", "/(?i)role/", "x"),
    replace("a1", "/[[:digit:]]/", ""),
    replace("a b", "/\\bb/", "c"),
    replace("abc", "/x*/", "-"),
    regex("(a)|(b)", "b"),
    regex("(?P<id>[0-9]{2})", "a123"),
    regexall("[a-z]+?", "ab"),
    can(regex("^a$", "a\n")),
    basename("a/b/"),
    dirname("/a"),
    dirname("a/b/"),
    formatlist("%s:%s", ["a", "b"], "c"),
    try(formatlist("%s%s", ["a"], ["b", "c"]), "refused"),
    yamldecode("a: off").a ? 1 : 2,
    "v${yamldecode("a: 1.30").a}",
    "arn:aws:iam::${012345678901}:root",
    tostring(yamldecode("id: 012345678901").id),
    alltrue([true, null]),
    distinct([1, "1"]),
    format("%.3s", "abcdef"),
  ]
}
