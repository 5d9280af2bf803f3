import { systemClock, topicNames } from '@hookline/core';
import { createReaders, loadSources, type Readers, type Source } from '@hookline/router/sources/index';
import type { Settings } from '../settings/check.ts';

export const readSources = ({ sources, topicPrefix }: Settings): Source[] =>
  sources ? loadSources(sources, topicNames(topicPrefix)) : [];

/** How records become events. Throws one line for a fault in the file of sources. */
export function readersOf(settings: Settings): Readers {
  const { schemaRegistryUrl: url, schemaRegistryUsername: username, schemaRegistryPassword: password } = settings;
  return createReaders({
    topics: topicNames(settings.topicPrefix),
    clock: systemClock,
    maxEventBytes: settings.maxEventBytes,
    sources: readSources(settings),
    schemaRegistry: url ? { url, username, password } : undefined,
  });
}
