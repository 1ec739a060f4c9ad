"""What every other package needs: errors, logs, settings, retries, quantities and documents."""
