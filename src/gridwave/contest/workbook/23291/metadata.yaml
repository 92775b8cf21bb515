title: "어항 정리"
timeLimitMs: 2000
memoryLimitMb: 1024
