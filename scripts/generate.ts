import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '../lib/model/json-schema';
import { referencePage } from './reference';

// A unit test fails while either file is out of date.
writeFileSync('eks.schema.json', `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
writeFileSync('docs/configuration.md', referencePage());
