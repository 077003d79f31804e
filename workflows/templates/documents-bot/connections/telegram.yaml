app: telegram
auth: {token: "{secrets:telegram_token}"}
