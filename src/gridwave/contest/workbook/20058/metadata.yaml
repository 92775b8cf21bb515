title: "마법사 상어와 파이어스톰"
timeLimitMs: 1000
memoryLimitMb: 512
