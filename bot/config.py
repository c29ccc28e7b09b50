"""The host's settings, from a TOML file and the environment. See `config.example.toml`."""

import os
import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from platformdirs import user_config_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from bot.core.host import Limits
from bot.core.setup_errors import SetupError
from rules.sheet import Record
from storage import files

TOKEN_VARIABLE = "DISCORD_TOKEN"

_TOKEN_LINE = re.compile(r"""^[ \t]*["']?token["']?[ \t]*=.*\n?""", re.MULTILINE)


def clean_token(pasted: str) -> SecretStr:
    """A token without what is often copied along with it."""
    token = pasted.strip().strip("\"'").removeprefix("Bot ").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise ValueError("a token is one word of plain characters. Copy it from the portal again")
    return SecretStr(token)


Token = Annotated[SecretStr, AfterValidator(lambda token: clean_token(token.get_secret_value()))]
LogLevel = Annotated[
    Literal["debug", "info", "warning", "error"], BeforeValidator(lambda name: str(name).lower())
]


class BackupSettings(Record):
    keep: int = Field(default=7, ge=0)
    folder: Path | None = None


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TABLESCRIBE_", env_nested_delimiter="__", env_ignore_empty=True, frozen=True
    )

    token: Token = SecretStr("")
    database: Path = Field(default_factory=lambda: user_data_path("tablescribe") / "tablescribe.db")
    log_level: LogLevel = "info"
    shard_count: int | None = Field(default=None, ge=1)
    shard_ids: list[int] | None = Field(default=None, min_length=1)
    backups: BackupSettings = BackupSettings()
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shard_ids is None:
            return self
        if self.shard_count is None:
            raise ValueError("shard_ids needs a shard_count")
        if len(set(self.shard_ids) & set(range(self.shard_count))) < len(self.shard_ids):
            raise ValueError(f"shard_ids must be different numbers, 0 to {self.shard_count - 1}")
        return self

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def locate(named: Path | None) -> Path:
    """The file named, or else `config.toml` here, or else the user's own, which may not exist."""
    here = Path("config.toml")
    return named or (here if here.exists() else user_config_path("tablescribe") / here)


def token_source(named: Path | None) -> Path | str:
    """The file that `load` takes the token from, or the variable that beats it."""
    variables = ("TABLESCRIBE_TOKEN", TOKEN_VARIABLE)
    return next((name for name in variables if os.environ.get(name, "").strip()), locate(named))


def load(named: Path | None = None, database: Path | None = None) -> Config:
    """The settings in force. A `database` beats the environment, which beats the file."""
    path = locate(named)
    keys = _read(path) if named or path.exists() else {}
    if token := os.environ.get(TOKEN_VARIABLE, "").strip():
        keys["token"] = token
    try:
        config = Config(**keys)
    except ValidationError as error:
        raise SetupError(_explain(error.errors()[0], path)) from None
    except SettingsError as error:
        raise SetupError(f"A TABLESCRIBE_ variable is not valid JSON: {error}.") from None
    return config.model_copy(update={"database": database}) if database else config


def save_token(path: Path, token: SecretStr) -> None:
    """Put the token in the config file, keeping the rest of it, and make the file private."""
    with files.explained(f"save the token in {path}"):
        files.create(path)
        path.chmod(files.OWNER_ONLY)
        rest = _TOKEN_LINE.sub("", path.read_text("utf-8-sig"))
        path.write_text(tomli_w.dumps({"token": token.get_secret_value()}) + rest, "utf-8")


def _read(path: Path) -> dict[str, Any]:
    try:
        keys = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise SetupError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(
            f"{path} is not valid TOML: {error}. Text goes in straight quotes, and in single quotes"
            " if it has a backslash, as in key = 'text'."
        ) from None
    # A path in the file means the same wherever the bot is started from.
    for section, key in ((keys, "database"), (keys.get("backups"), "folder")):
        if isinstance(section, dict) and isinstance(section.get(key), str):
            if re.search(r"[\x00-\x1f]", section[key]):  # "D:\backups" holds a backspace
                raise SetupError(
                    f"{path}: a backslash in “{key}” was read as an escape."
                    f" Put the path in single quotes, as in {key} = 'D:\\data'."
                )
            section[key] = path.parent / os.path.expanduser(section[key])  # noqa: PTH111 - no raise
    return keys


def _explain(error: ErrorDetails, path: Path) -> str:
    """One line that names the key and never its value, which may be the token."""
    names = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(names)
    variable = TOKEN_VARIABLE if key == "token" else f"TABLESCRIBE_{'__'.join(names).upper()}"
    source = variable if os.environ.get(variable) else path
    if error["type"] != "extra_forbidden":
        why = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        return f"{source}: {f'“{key}” is wrong: ' if key else ''}{why}."
    known = {full.rpartition(".")[2]: full for full in key_names()}
    for guess in get_close_matches(names[-1].lower(), known, n=1, cutoff=0.5):
        section = known[guess].rpartition(".")[0]
        place = f"under [{section}]" if section else "above the first [section]"
        return f"{source}: there is no key “{key}”. Did you mean “{guess}”, {place}?"
    return f"{source}: there is no key “{key}”. The keys are {', '.join(key_names())}."


def key_names() -> list[str]:
    """Every key, as `section.name` where it has a section."""
    names = []
    for name, field in Config.model_fields.items():
        if isinstance(field.default, BaseModel):
            names += [f"{name}.{inner}" for inner in type(field.default).model_fields]
        else:
            names.append(name)
    return names
