title: "모노미노도미노 2"
timeLimitMs: 1000
memoryLimitMb: 512
