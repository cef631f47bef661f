# What `make deploy` sets. docs/aws.md lists every parameter.
Timezone: Asia/Tokyo
Schedule: cron(0 6 * * ? *)
Briefs:
  - beat: chips
    topic: Japanese semiconductor news
    since: 1d
