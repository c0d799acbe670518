package io.sluice.internal.process;

import java.time.ZoneId;

/** A Quartz cron expression in a time zone. */
public record Schedule(String cron, ZoneId zone) {}
