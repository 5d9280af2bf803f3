import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock } from '@hookline/core';
import { silentLogger } from '@hookline/testkit/fake-clock';
import { describeLogContract } from '@hookline/testkit/log-contract';
import { openEmbeddedLog } from './index.ts';

const dir = mkdtempSync(join(tmpdir(), 'hookline-log-'));
afterAll(() => rmSync(dir, { recursive: true }));

describeLogContract('embedded', () => openEmbeddedLog({ dir, clock: systemClock, logger: silentLogger }));
