title: "마법사 상어와 블리자드"
timeLimitMs: 1000
memoryLimitMb: 1024
