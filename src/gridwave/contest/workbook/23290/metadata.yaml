title: "마법사 상어와 복제"
timeLimitMs: 2000
memoryLimitMb: 1024
