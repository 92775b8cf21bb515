title: "마법사 상어와 비바라기"
timeLimitMs: 1000
memoryLimitMb: 1024
