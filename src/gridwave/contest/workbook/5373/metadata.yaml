title: "큐빙"
timeLimitMs: 1000
memoryLimitMb: 128
