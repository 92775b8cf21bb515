title: "새로운 게임 2"
timeLimitMs: 500
memoryLimitMb: 512
