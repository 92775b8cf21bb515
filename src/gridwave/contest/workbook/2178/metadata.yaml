title: "미로 탐색"
timeLimitMs: 1000
memoryLimitMb: 192
