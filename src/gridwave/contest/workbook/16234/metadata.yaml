title: "인구 이동"
timeLimitMs: 2000
memoryLimitMb: 512
