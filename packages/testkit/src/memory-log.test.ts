import { systemClock } from '@hookline/core';
import { describeLogContract } from './log-contract.ts';
import { MemoryLog } from './memory-log.ts';

describeLogContract('in memory', () => new MemoryLog(systemClock));
