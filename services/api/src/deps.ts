import type { Clock, Event, InvalidRecord, Logger, NotAnEvent, Sender, Topics } from '@hookline/core';
import type { History } from '@hookline/history';
import type { Log } from '@hookline/log';
import type { Registry } from '@hookline/registry';
import type { Guard } from '@hookline/sender/guard/index';
import type { Registry as Metrics } from 'prom-client';

export interface ApiDeps {
  /** Its topics exist already. */
  log: Log;
  topics: Topics;
  clock: Clock;
  logger: Logger;
  metrics: Metrics;
  registry: Registry;
  history: History;
  /** For test sends. */
  sender: Sender;
  guard: Pick<Guard, 'urlRefusal'>;
  /** The key from the settings or the data folder. It is not stored, so it cannot be revoked. */
  adminKey: string;
  maxEventBytes: number;
  /** The release, for the OpenAPI document. */
  version: string;
  /** Where browsers reach the dashboard. Without it, a link points to the host that its request named. */
  publicUrl?: string;
  /** The dashboard's built files. */
  dashboardDir?: string;
  /** The consumer group that fills `history`. */
  recorderGroup(): Promise<string>;
  /** Reads an invalid record as the router would now. */
  reread(record: InvalidRecord): Promise<Event | NotAnEvent>;
  /** What `/readyz` says is wrong with this process. */
  troubles(): string[];
}
