import {shared} from '../../jest.config.js';

export default {...shared, rootDir: '../..', testMatch: ['<rootDir>/test/real/**/*.test.ts']};
