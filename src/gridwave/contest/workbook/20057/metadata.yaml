title: "마법사 상어와 토네이도"
timeLimitMs: 1000
memoryLimitMb: 512
