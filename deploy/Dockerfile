# This image has never been built. See docs/hosting.md.
FROM python:3.13-slim

COPY pyproject.toml README.md constraints.txt /source/
COPY bot /source/bot
COPY rules /source/rules
COPY storage /source/storage
RUN pip install --no-cache-dir -c /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home tablescribe \
    && install -d -o tablescribe -g tablescribe -m 700 /data

USER tablescribe
WORKDIR /data
VOLUME /data
ENV TABLESCRIBE_DATABASE=/data/tablescribe.db
ENTRYPOINT ["tablescribe"]
CMD ["run"]
