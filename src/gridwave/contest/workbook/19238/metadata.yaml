title: "스타트 택시"
timeLimitMs: 1000
memoryLimitMb: 512
