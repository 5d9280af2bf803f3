import { type Layout, readSmallFile, writeSmallFile } from './layout.ts';

export interface RunningServer {
  pid: number;
  url: string;
}

export const announceServer = (layout: Layout, url: string): void =>
  writeSmallFile(layout.server, JSON.stringify({ pid: process.pid, url }));

/** The server that last announced itself here. One that was killed leaves its address behind. */
export function readRunningServer(layout: Layout): RunningServer | undefined {
  const text = readSmallFile(layout.server);
  return text === undefined ? undefined : JSON.parse(text);
}
