title: "주사위 굴리기 2"
timeLimitMs: 2000
memoryLimitMb: 1024
