"""The limits that a host may change in the config file."""

from pydantic import Field

from rules.sheet import Record


class Limits(Record):
    characters_per_server: int = Field(default=2000, ge=1)
    commands_per_minute: int = Field(default=120, ge=1)
    record_megabytes_per_server: int = Field(default=2000, ge=1)
    record_megabytes_per_user: int = Field(default=500, ge=1)
    sheet_megabytes_per_server: int = Field(default=100, ge=1)
    image_megabytes: int = Field(default=8, ge=0)
    image_megabytes_per_server: int = Field(default=500, ge=0)
    purge_after_days: int = Field(default=30, ge=1)
