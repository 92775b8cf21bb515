title: "원판 돌리기"
timeLimitMs: 1000
memoryLimitMb: 512
