/** The trigger class that users' H2 databases name. It is no part of the API. */
package io.sluice.sync;
