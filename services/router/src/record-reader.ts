import { hash } from 'node:crypto';
import { type Event, type NotAnEvent, parseEvent } from '@hookline/core';
import type { LogRecord, TopicPartition } from '@hookline/log';

/**
 * Turns a record into an event, or says why it never will be one. A failure of ours, such as a registry that is down,
 * is a rejection: the record is read again until it has an answer.
 */
export type RecordReader = (record: LogRecord, at: TopicPartition) => Event | NotAnEvent | Promise<Event | NotAnEvent>;

/** The id of an event that has none, the same whenever its record is read. The time tells a recreated topic apart. */
export function derivedId(at: TopicPartition, record: Pick<LogRecord, 'offset' | 'timestamp'>): string {
  return `evt_${hash('sha256', `${at.topic}/${at.partition}/${record.offset}/${record.timestamp}`, 'hex').slice(0, 26)}`;
}

/** Reads records whose value is an event in JSON. */
export const jsonReader =
  (maxEventBytes: number): RecordReader =>
  (record, at) =>
    parseEvent(record.value, maxEventBytes, () => derivedId(at, record));
