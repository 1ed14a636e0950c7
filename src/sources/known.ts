import { BUILT_IN_SOURCES } from './built-in.js';
import type { KnownSources } from './layouts/source.js';
import { compileSources } from './own/compile.js';
import type { LayoutFile } from './own/layout-file.js';

/** The sources that a run knows: those of its own layouts, and then the built-in ones. */
export const knownSources = (layouts: readonly LayoutFile[] | undefined): KnownSources =>
  layouts?.length ? [...compileSources(layouts), ...BUILT_IN_SOURCES] : BUILT_IN_SOURCES;
