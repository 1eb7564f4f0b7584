import { piStoreFor } from '../pi/store';
import { campfire } from './index';

export const campfireStore = piStoreFor(campfire);
