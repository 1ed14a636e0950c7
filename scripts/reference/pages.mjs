// The pages of docs/reference, made from the built code. A description is changed in src, beside what it describes.
import { apiPage } from './api.mjs';
import { breaksPage } from './breaks.mjs';
import { commandsPage } from './commands.mjs';
import { layoutsPage } from './layouts.mjs';
import { optionsPage } from './options.mjs';
import { sourcesPage } from './sources.mjs';
import { tablesPage } from './tables.mjs';

const NOTICE = '<!-- "npm run reference" writes this page from the descriptions in src. Make changes there. -->';

const PAGES = {
  commands: commandsPage,
  options: optionsPage,
  tables: tablesPage,
  breaks: breaksPage,
  sources: sourcesPage,
  layouts: layoutsPage,
  api: apiPage,
};

/** The path and the text of each page. */
export const referencePages = () =>
  Object.entries(PAGES).map(([name, page]) => [`docs/reference/${name}.md`, `${NOTICE}\n\n${page()}\n`]);
