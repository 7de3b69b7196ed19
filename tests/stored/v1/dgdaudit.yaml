version: 1
from: 1.4.0
to: 1.5.0
provider: grove
namespace: prod
set: [global.nats.install=false]
pull-secrets: [none]
fail-on: rolls
allow-unknown: false
waivers:
  - {rule: "*", dgd: prod/llama, from: 1.4.0, to: 1.5.*, path: "*", reason: planned, expires: 2999-01-01}
