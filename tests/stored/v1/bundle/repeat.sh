dgdaudit handoff inputs --operator rules --from 1.4.0 --to 1.5.0 --provider grove --bundle bundle --offline
