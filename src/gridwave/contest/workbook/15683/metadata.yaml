title: "감시"
timeLimitMs: 1000
memoryLimitMb: 512
